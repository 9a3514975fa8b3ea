"""Has Compose read docker-compose.yml, and runs the commands that it finds there as plain processes."""

import json
import os
import re
import resource
import secrets
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from select import select
from urllib.parse import urlsplit

import httpx
import pytest
from PIL import Image

from tests.factories import encoded, write_catalogue
from tests.services import PATIENCE_SECONDS, Installation, free_port, program, wait_until
from vitrine import limits

ROOT = Path(__file__).parents[2]
SECRETS = {"VITRINE_SECRET_KEY": secrets.token_urlsafe(50), "POSTGRES_PASSWORD": "p@ss/word"}
THROUGH_PROXY = {"Host": "art.example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}


def read_file(**variables):
    is_plugin = (
        shutil.which("docker") and not subprocess.run(["docker", "compose", "version"], capture_output=True).returncode
    )
    compose = ["docker", "compose"] if is_plugin else [program("docker-compose")]
    command = [*compose, "--file", ROOT / "docker-compose.yml", "--env-file", os.devnull, "config", "--format", "json"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(Path.home()), **variables}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    result = read_file(**SECRETS, VITRINE_URL="https://art.example.org", VITRINE_ENCODER="none")
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)["services"]


@pytest.mark.parametrize("missing", SECRETS)
def test_there_is_no_default_secret(missing):
    result = read_file(**{**SECRETS, missing: ""})
    assert (result.returncode != 0, f"Set {missing} in .env" in result.stderr) == (True, True)


def test_only_the_site_is_published_and_every_service_is_checked_and_restarted(services):
    ports = {name: [port["host_ip"] for port in service.get("ports", [])] for name, service in services.items()}
    assert {name: hosts for name, hosts in ports.items() if hosts} == {"web": ["127.0.0.1"]}
    assert all(service["healthcheck"]["test"] and service["restart"] for service in services.values())


@pytest.fixture(scope="module")
def web(services, tmp_path_factory, postgres, redis_server):
    """The services import and train with no disk in common. Then Redis and all but the web server are stopped."""
    folder, port = tmp_path_factory.mktemp("machines"), free_port()
    addresses = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis_server.url}
    ours = {name: service for name, service in services.items() if "build" in service}
    with ExitStack() as stack:
        machines = {}
        for name, service in ours.items():
            environment = {**service["environment"], **addresses, "VITRINE_BIND": f"127.0.0.1:{port}"}
            machines[name] = stack.enter_context(closing(Installation(folder / name, **environment)))
            assert service["command"][0] == "vitrine"
        web = machines["web"]
        web.url = f"http://127.0.0.1:{port}"
        assert web.run(*ours["web"]["healthcheck"]["test"][2:], check=False).returncode == 1
        running = {name: machines[name].start(*service["command"][1:]) for name, service in ours.items()}
        for name, service in ours.items():
            running[name].wait_for("Booting worker|is ready|is running")
            check = service["healthcheck"]["test"][2:]
            wait_until(lambda: not machines[name].run(*check, check=False).returncode, name)  # noqa: B023

        web.run("import_works", write_catalogue(folder / "files", 12))
        running["trainer"].wait_for(r"refresh #\d+ is done")
        assert "analyse_regions" in running["worker"].output
        for name in ours.keys() - {"web"}:
            assert (running[name].stop(), running[name].family()) == (0, {})
        redis_server.stop()
        yield web
        assert (running["web"].stop(), running["web"].family()) == (0, {})
        assert "Traceback" not in running["web"].output


def test_the_site_is_browsed_and_searched_behind_tls_with_redis_and_every_worker_down(web):
    found = web.get("/api/search?q=ship", headers=THROUGH_PROXY)
    assert {result["id"] for result in found.json()["results"][:3]} == {"ship-1", "ship-5", "ship-9"}
    assert "max-age=" in found.headers["Strict-Transport-Security"]
    for page in ("/", "/works/ship-1", "/search?q=ship&region=0@work:ship-1"):
        assert web.get(page, headers=THROUGH_PROXY).status_code == 200
    assert web.get("/", headers={"Host": "art.example.org"}).headers["Location"] == "https://art.example.org/"
    assert web.get("/", headers={**THROUGH_PROXY, "Host": "other.example.org"}).status_code == 400
    (server,) = web.processes
    server.wait_for("GET /api/search 200")
    assert ("192.0.2.1" in server.output, "q=ship" in server.output) == (False, False)


def start_upload(web, size):
    """Announces a body and sends none of it."""
    connection = HTTPConnection(web.url.removeprefix("http://"), timeout=PATIENCE_SECONDS)
    headers = {**THROUGH_PROXY, "Content-Type": "multipart/form-data; boundary=x", "Content-Length": size}
    connection.request("POST", "/api/annotate", headers=headers)
    return closing(connection)


def test_stalled_uploads_leave_threads_for_pages(web):
    processes = len(web.processes[0].family()) - 1
    with ExitStack() as stack:
        uploads = [stack.enter_context(start_upload(web, 10**6)) for _ in range(limits.WEB_THREADS * processes)]
        stalled = {upload.sock: upload for upload in uploads}
        while len(stalled) > (limits.HEAVY_RUNNING + limits.HEAVY_WAITING) * processes:
            answered, _, _ = select(list(stalled), [], [], PATIENCE_SECONDS)
            assert answered, "No upload was refused."
            for upload in map(stalled.pop, answered):
                with closing(upload), upload.getresponse() as response:
                    assert response.status == 503
        assert {web.get("/", headers=THROUGH_PROXY).status_code for _ in range(8)} == {200}


@pytest.mark.skipif(sys.platform != "linux", reason="The caps are set with Linux's prlimit.")
def test_requests_past_a_limit_are_refused_under_a_cap_on_memory_and_time(web):
    bomb = encoded(Image.new("1", (11_000, 11_000)), compress_level=1)
    fields_by_path = {"/api/annotate": "image", "/describe": "picture"}

    def send(path):
        files = {fields_by_path[path]: bomb}
        return httpx.post(web.url + path, files=files, headers=THROUGH_PROXY, timeout=PATIENCE_SECONDS, trust_env=False)

    (canvas,) = web.get("/iiif/manifests/ship-1", headers=THROUGH_PROXY).json()["items"]
    image = urlsplit(canvas["items"][0]["items"][0]["body"]["service"][0]["id"]).path
    processes = web.processes[0].family().keys()
    for pid in processes:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        seconds = (int(fields[11]) + int(fields[12])) // os.sysconf("SC_CLK_TCK")
        used = int(re.search(r"VmData:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024
        resource.prlimit(pid, resource.RLIMIT_CPU, (seconds + 20, resource.RLIM_INFINITY))
        resource.prlimit(pid, resource.RLIMIT_DATA, (used + 400 * 2**20, resource.RLIM_INFINITY))

    for address, status, message in [
        ("/api/search?q=" + "a" * 1001, 400, "characters"),
        ("/api/search?" + "&".join(f"colour=0000{n:02}" for n in range(25)), 400, "24 parts"),
        ("/api/search?q=ship&page=10001", 400, "10000"),
        (f"{image}/full/^60000,60000/0/default.jpg", 400, "2048"),
        ("/search?q=" + "a" * 9000, 414, "too large"),
    ]:
        response = web.get(address, headers=THROUGH_PROXY)
        assert (response.status_code, message in response.text) == (status, True), response.text
    for path in fields_by_path:
        response = wait_until(lambda: (sent := send(path)).status_code != 503 and sent, "a free place")  # noqa: B023
        assert (response.status_code, "pixels" in response.text) == (400, True), response.text
    with start_upload(web, 10**11) as connection:
        assert connection.getresponse().status == 413
    assert web.processes[0].family().keys() == processes
