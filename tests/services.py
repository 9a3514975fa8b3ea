"""Real servers for tests: throwaway PostgreSQL and Redis, and Vitrine itself as processes."""

import contextlib
import glob
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import httpx
import psycopg2
import pytest
import redis

PATIENCE_SECONDS = 240


def program(name):
    """A program's path. Where it is missing the test is skipped."""
    found = shutil.which(name) or max(glob.glob(f"/usr/lib/postgresql/*/bin/{name}"), default=None)  # noqa: PTH207
    if not found:
        pytest.skip(f"{name} is not installed.")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, what, ignoring=(), context=lambda: ""):
    """Polls until the condition gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(*ignoring):
            if value := condition():
                return value
        time.sleep(0.1)
    raise AssertionError(f"Gave up waiting for {what}.\n{context()}")


class Postgres:
    def __init__(self):
        self.initdb = Path(program("initdb")).resolve()
        self.folder = Path(tempfile.mkdtemp(prefix="vitrine-postgres-"))
        self.port = free_port()
        # PostgreSQL refuses to run as root.
        self.options = {"user": "nobody" if os.geteuid() == 0 else None, "cwd": self.folder}
        self.options |= {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if self.options["user"]:
            shutil.chown(self.folder, "nobody")
        flags = ["--auth=trust", "--username=vitrine", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([self.initdb, *flags, "data"], check=True, **self.options)
        self.start()

    def start(self):
        flags = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]
        self.process = subprocess.Popen([self.initdb.with_name("postgres"), *flags], **self.options)
        wait_until(lambda: self.execute("SELECT 1"), "PostgreSQL", [psycopg2.OperationalError])

    def stop(self):
        """With no clean shutdown, so the next start has to recover."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def url(self, name="postgres"):
        return f"postgres://vitrine@127.0.0.1:{self.port}/{name}"

    def execute(self, sql):
        with contextlib.closing(psycopg2.connect(self.url())) as connection:
            connection.autocommit = True
            connection.cursor().execute(sql)
        return True

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)


class Redis:
    """Saves nothing, so a restart loses every queue."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        flags = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen([program("redis-server"), *flags], stdout=subprocess.DEVNULL)
        with redis.Redis.from_url(self.url) as client:
            wait_until(client.ping, "Redis", [redis.ConnectionError])

    def stop(self):
        self.process.kill()
        self.process.wait()

    close = stop


class Process:
    """A long-running command, with its output in a file."""

    def __init__(self, command, folder, environment):
        self.log = folder / f"{uuid.uuid4().hex[:8]}.log"
        with self.log.open("w") as log:
            # Its own session, which all its descendants inherit even when they are orphaned.
            self.popen = subprocess.Popen(
                command, cwd=folder, env=environment, stdout=log, stderr=log, start_new_session=True
            )

    @property
    def output(self):
        return self.log.read_text()

    def wait_for(self, pattern):
        def found():
            ended = self.popen.poll() is not None
            match = re.search(pattern, self.output)
            assert match or not ended, f"It ended without printing {pattern!r}:\n{self.output}"
            return match

        return wait_until(found, repr(pattern), context=lambda: self.output)

    def family(self):
        """The command lines, by process id, of itself and everything that it has started."""
        rows = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,stat=,args="], text=True).splitlines()
        members = {}
        for pid, state, command in (row.split(maxsplit=2) for row in rows):
            with contextlib.suppress(ProcessLookupError):
                if not state.startswith("Z") and os.getsid(int(pid)) == self.popen.pid:
                    members[int(pid)] = command
        return members

    def stop(self, number=signal.SIGTERM):
        self.popen.send_signal(number)
        return self.popen.wait(PATIENCE_SECONDS)


class Installation:
    """Vitrine in a folder of its own, used as a person would: through commands and HTTP."""

    def __init__(self, folder, command=(sys.executable, "-m", "vitrine"), **environment):
        self.folder, self.command, self.processes = Path(folder), list(command), []
        self.folder.mkdir(parents=True, exist_ok=True)
        self.home = self.folder / "home"
        inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
        self.environment = {**inherited, "VITRINE_HOME": str(self.home), **environment}
        self.url, self.username, self.password = None, "admin", None

    def run(self, *arguments, check=True, **options):
        """Runs a `vitrine` command to its end and returns the CompletedProcess."""
        options = {"cwd": self.folder, "env": self.environment, "timeout": PATIENCE_SECONDS, "text": True, **options}
        result = subprocess.run([*self.command, *map(str, arguments)], capture_output=True, **options)
        assert not (check and result.returncode), result.stdout + result.stderr
        return result

    def python(self, code):
        """What the code prints when it is run in `vitrine shell`, which has the models imported."""
        return self.run("shell", "--verbosity", "0", "--command", code).stdout.strip()

    def start(self, *arguments):
        self.processes.append(Process([*self.command, *map(str, arguments)], self.folder, self.environment))
        return self.processes[-1]

    def up(self, *source, ready=True):
        """Starts `vitrine up`, by default waits until it has imported and trained, and sets `url` and `password`."""
        process = self.start("up", *source, "--port", "0")
        self.url = process.wait_for(r"Vitrine is at (http://\S+)/")[1]
        if ready:
            process.wait_for("Ready: ")
        if shown := re.search(r"password: (\S+)", process.output):
            self.password = shown[1]
        return process

    def get(self, path, **options):
        return httpx.get(self.url + path, timeout=PATIENCE_SECONDS, trust_env=False, **options)

    def close(self):
        for process in self.processes:
            process.popen.terminate()
        for process in self.processes:
            process.popen.wait(PATIENCE_SECONDS)


@pytest.fixture(scope="session")
def postgres():
    with contextlib.closing(Postgres()) as server:
        yield server


@pytest.fixture(scope="module")
def redis_server():
    with contextlib.closing(Redis()) as server:
        yield server


@pytest.fixture
def installation(tmp_path):
    """Empty and embedded, with nothing running yet."""
    with contextlib.closing(Installation(tmp_path / "installation")) as made:
        yield made
