"""Gives the tests an installation of their own, with no encoder and no network beyond this machine."""

import atexit
import ipaddress
import os
import re
import shutil
import socket
import tempfile
from pathlib import Path

import django
import pytest
from django.conf import settings
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

pytest_plugins = ["tests.services"]

HOME = Path(tempfile.mkdtemp(prefix="vitrine-"))
atexit.register(shutil.rmtree, HOME, ignore_errors=True)

# Bound but not listening: the sample collection's server is "down" unless a test starts one.
closed_port = socket.socket()
closed_port.bind(("127.0.0.1", 0))
atexit.register(closed_port.close)

for name in [name for name in os.environ if name.startswith("VITRINE_") or name in ("DATABASE_URL", "REDIS_URL")]:
    del os.environ[name]
os.environ.update(
    DJANGO_SETTINGS_MODULE="vitrine.settings",
    VITRINE_HOME=str(HOME),
    VITRINE_ENCODER="none",
    VITRINE_SAMPLE_URL=f"http://127.0.0.1:{closed_port.getsockname()[1]}/",
    VITRINE_FETCH_WORDNET="0",
    HF_HUB_OFFLINE="1",
    OMP_NUM_THREADS="1",
    OPENBLAS_NUM_THREADS="1",
    PYTHONPATH=str(Path(__file__).parent.parent),
)
# Tests start many processes, and each would otherwise compile whatever it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
if url := os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = url

settings.VITRINE_JOBS_IN_PROCESS = True
settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", *settings.PASSWORD_HASHERS]
if not url:
    # A file, as in production: threads can't share an in-memory database safely.
    settings.DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    settings.DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
django.setup()
# Left set, it would have each of xdist's workers set Django up with this process's folder before reading this file.
del os.environ["DJANGO_SETTINGS_MODULE"]

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def only_this_machine():
    connect = socket.socket.connect

    def guarded(self, address):
        if self.family != socket.AF_UNIX:
            host = address[0]
            assert host == "localhost" or ipaddress.ip_address(host).is_loopback, f"A test tried to reach {host}."
        return connect(self, address)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket.socket, "connect", guarded)
        yield


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Files that start whole installations go first, so that no core is left idle at the end."""
    items.sort(key=lambda item: item.path.parent.name != "operations")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return required((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return required((yield))


def required(report):
    """CI installs every program and library, so there a test may skip only for want of the shared data."""
    is_skip = report.skipped and not hasattr(report, "wasxfail")
    if is_skip and os.environ.get("REQUIRE_PROGRAMS") and not re.search(r"\b(shared|data)\b", report.longrepr[2]):
        report.outcome, report.longrepr = "failed", report.longrepr[2]
    return report
