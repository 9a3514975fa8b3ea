"""The web server."""

import errno
import gc
import logging
import os
import socket
from typing import Any

from django import db
from django.conf import settings
from django.core.management import CommandError
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from vitrine import limits

log = logging.getLogger(__name__)


def address() -> tuple[str, int]:
    host, _, port = settings.VITRINE_BIND.rpartition(":")
    return host.strip("[]"), int(port)


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise CommandError(f"There is no port {port}: ports go up to 65535.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use. Stop what is using it, or choose another.") from error
        raise CommandError(f"Vitrine can't listen on {host}:{port}: {error.strerror}.") from error


class ServerLog(Logger):
    """Sends gunicorn's lines through Django's logging, to standard output."""

    def setup(self, cfg: Any) -> None:
        self.loglevel = logging.getLevelName(settings.VITRINE_LOG_LEVEL)
        for logger in (self.error_log, self.access_log):
            logger.setLevel(self.loglevel)
            logger.propagate = True


class Server(BaseApplication):
    def __init__(self, descriptor: int, count: int) -> None:
        self.options = {
            "bind": f"fd://{descriptor}",
            "workers": count,
            "threads": limits.WEB_THREADS,
            "preload_app": True,
            "graceful_timeout": 3,
            "limit_request_line": 8190,
            "logger_class": ServerLog,
            "accesslog": "-" if settings.VITRINE_LOG_LEVEL in ("DEBUG", "INFO") else None,
            # Neither the visitor's address nor what they searched for.
            "access_log_format": "%(m)s %(U)s %(s)s %(B)s bytes %(M)s ms",
            # Django decides which forwarded headers to trust.
            "secure_scheme_headers": {},
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Runs once, before the processes fork, so that they share the code and the model that are loaded here."""
        # Requests run side by side, so BLAS's own threads would only compete with them.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from vitrine.wsgi import application

        get_resolver().check()
        try:
            from vitrine.search.warming import warm

            warm()
        except Exception:
            log.exception("The model can't be loaded yet.")
        db.connections.close_all()
        # A collection would write to every object, and so copy the pages that the processes share.
        gc.freeze()
        return application
