"""Has Compose read docker-compose.yml, and runs the commands that it finds there as plain processes."""

import json
import os
import secrets
import shutil
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.factories import write_catalogue
from tests.services import Installation, free_port, program, wait_until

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


def test_the_services_import_train_and_serve_behind_tls_with_no_disk_in_common(
    services, tmp_path, postgres, redis_server
):
    port = free_port()
    addresses = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis_server.url}
    ours = {name: service for name, service in services.items() if "build" in service}
    with ExitStack() as stack:
        machines = {}
        for name, service in ours.items():
            environment = {**service["environment"], **addresses, "VITRINE_BIND": f"127.0.0.1:{port}"}
            machines[name] = stack.enter_context(closing(Installation(tmp_path / name, **environment)))
            assert service["command"][0] == "vitrine"
        web = machines["web"]
        web.url = f"http://127.0.0.1:{port}"
        assert web.run(*ours["web"]["healthcheck"]["test"][2:], check=False).returncode == 1
        running = {name: machines[name].start(*service["command"][1:]) for name, service in ours.items()}
        for name, service in ours.items():
            running[name].wait_for("Booting worker|is ready|is running")
            check = service["healthcheck"]["test"][2:]
            wait_until(lambda: not machines[name].run(*check, check=False).returncode, name)  # noqa: B023

        web.run("import_works", write_catalogue(tmp_path / "files", 12))
        running["trainer"].wait_for(r"refresh #\d+ is done")
        assert "analyse_regions" in running["worker"].output
        for name in ours.keys() - {"web"}:
            assert (running[name].stop(), running[name].family()) == (0, {})
        redis_server.stop()

        found = web.get("/api/search?q=ship", headers=THROUGH_PROXY)
        assert {result["id"] for result in found.json()["results"][:3]} == {"ship-1", "ship-5", "ship-9"}
        assert "max-age=" in found.headers["Strict-Transport-Security"]
        assert web.get("/", headers=THROUGH_PROXY).status_code == 200
        assert web.get("/", headers={"Host": "art.example.org"}).headers["Location"] == "https://art.example.org/"
        assert web.get("/", headers={**THROUGH_PROXY, "Host": "other.example.org"}).status_code == 400
        running["web"].wait_for("GET /api/search 200")
        assert "192.0.2.1" not in running["web"].output
        assert (running["web"].stop(), running["web"].family()) == (0, {})
