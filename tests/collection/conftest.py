import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.factories import write_csv
from vitrine.collection.importing import fetching
from vitrine.collection.importing.options import Options
from vitrine.collection.importing.running import import_source, summary
from vitrine.collection.models import Work


@pytest.fixture
def load(db, tmp_path):
    """Imports a path, an address, or the text, bytes or rows of a file, and returns the report."""

    def load(content, name="catalogue.csv", **options):
        path = tmp_path / name
        if isinstance(content, list):
            write_csv(path, content)
        elif isinstance(content, bytes) or "\n" in str(content):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        else:
            path = content
        return summary(import_source(str(path), Options(**options)))

    return load


@pytest.fixture
def stored(db):
    """The given fields of every work, in the order that they came in."""
    return lambda *fields: list(Work.objects.order_by("pk").values_list(*fields, flat=len(fields) == 1))


class Server(ThreadingHTTPServer):
    """`routes` maps a path to bytes, JSON values, a (status, headers, body) reply, or a function that gives one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.requests = {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        routes = self.server.routes
        self.server.requests.append(self.path)
        reply = routes.get(self.path, routes.get(self.path.partition("?")[0], (404, {}, b"")))
        reply = reply(self.path) if callable(reply) else reply
        status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(fetching, "BACKOFF_SECONDS", 0)
    monkeypatch.setenv("NO_PROXY", "*")
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
