"""The `vitrine` command and its settings."""

import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import get_commands

from tests.services import Installation
from vitrine import cli

ROOT = Path(__file__).parents[2]


def only_line(result):
    assert (result.returncode != 0, result.stdout, result.stderr.count("\n")) == (True, "", 1), result.stderr
    return result.stderr


def test_help_imports_no_django_and_lists_every_command_meant_for_people():
    result = subprocess.run([sys.executable, "-X", "importtime", ROOT / "manage.py", "--help"], capture_output=True)
    assert b"django" not in result.stderr
    ours = {name for name, app in get_commands().items() if app.startswith("vitrine.")}
    assert set(re.findall(r"^  (\w+)", result.stdout.decode(), re.MULTILINE)) == ours - {"run_jobs", "run_worker"}
    assert get_commands().keys() >= cli.WITHOUT_MIGRATING


def test_the_manual_lists_every_setting():
    names = set(re.findall(r'"(VITRINE_\w+|\w+_URL)"', (ROOT / "vitrine/settings.py").read_text()))
    assert set(re.findall(r"^\| `([A-Z_]+)`", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)) >= names


def test_commands_that_start_together_on_an_empty_home_share_one_private_key_and_one_schema(installation):
    code = "from django.conf import settings; print(settings.SECRET_KEY, Job.objects.count())"
    processes = [installation.start("shell", "--verbosity", "0", "--command", code) for _ in range(2)]
    assert [process.popen.wait() for process in processes] == [0, 0]
    key = installation.home / "secret_key"
    assert {process.output for process in processes} == {f"{key.read_text()} 0\n"}
    assert (len(key.read_text()) >= 50, key.stat().st_mode & 0o777) == (True, 0o600)

    with closing(sqlite3.connect(installation.home / "vitrine.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('jobs', '9999_later', '2100-01-01')"
        )
    assert "made by a newer Vitrine" in only_line(installation.run("export_works", check=False))


@pytest.mark.parametrize(
    ("arguments", "environment", "message"),
    [
        (["serach"], {}, "There is no command 'serach'"),
        (["up", "absent.csv"], {}, "There is no file or folder"),
        (["tree"], {"VITRINE_MUSEUM_ACCENT": "red; x"}, "VITRINE_MUSEUM_ACCENT must be a colour"),
        (["tree"], {"VITRINE_TIME_ZONE": "Atlantis"}, "VITRINE_TIME_ZONE must be"),
        (["tree"], {"DATABASE_URL": "mysql://db/art"}, "DATABASE_URL must be"),
        (["tree"], {"VITRINE_HOME": __file__}, "can't be made"),
    ],
)
def test_a_mistake_gets_one_clear_line(tmp_path, arguments, environment, message):
    assert message in only_line(Installation(tmp_path, **environment).run(*arguments, check=False))


def test_a_database_that_is_down_gets_one_clear_line(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        site = Installation(tmp_path, DATABASE_URL=f"postgres://vitrine@127.0.0.1:{deaf.getsockname()[1]}/art")
        assert "The database can't be used" in only_line(site.run("tree", check=False))


def test_a_port_in_use_gets_one_clear_line_before_any_work(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in only_line(installation.run("up", "--port", port, check=False))
    assert not (installation.home / "vitrine.sqlite3").exists()


@pytest.mark.parametrize("address", ["", "https://art.example.org"])
def test_the_deployment_check_is_clean_on_loopback_and_behind_tls(tmp_path, address):
    result = Installation(tmp_path, VITRINE_URL=address).run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues" in result.stdout
