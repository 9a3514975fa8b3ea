"""Child processes that never outlive their parent."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from django import db
from django.conf import settings

from vitrine.jobs import lifecycle
from vitrine.jobs.models import Job, Worker

GRACE_SECONDS = 5
# Waits for its input to close, which happens however the parent ends, and then stops its whole process group.
GUARD = "trap '' TERM; read -r line; kill -TERM 0; sleep 2; kill -KILL 0"
# For processes that share the cores with others like them. Each library reads its variable when it is imported.
ONE_THREAD = dict.fromkeys(
    (
        *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"),
        *("OPENCV_FOR_THREADS_NUM", "VIPS_CONCURRENCY"),
    ),
    "1",
)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def worker_name(pid: int) -> str:
    return f"{pid}@{socket.gethostname()}"


def environment_for(queue: str) -> Mapping[str, str]:
    """Analysis runs a process on each core. Training and encoding run one process on all of them."""
    return ONE_THREAD if queue == "default" else {}


def exit_on_sigterm(status: int = 0) -> None:
    """Makes SIGTERM, and a closed terminal, unwind the stack as Ctrl-C does."""
    # A script's background commands would ignore SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: sys.exit(status))


class Child:
    """A `vitrine` command in a process group of its own, together with whatever it starts."""

    def __init__(self, arguments: Sequence[str], environment: Mapping[str, str], **options: Any) -> None:
        # The child imports this same copy of Vitrine, installed or not, and nothing from the working folder.
        path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(settings.PACKAGE.parent)]))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "vitrine", *arguments],
            env={**os.environ, **environment, "PYTHONPATH": path},
            stdin=subprocess.DEVNULL,
            process_group=0,
            **options,
        )
        self.guard = subprocess.Popen(
            ["/bin/sh", "-c", GUARD],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=self.process.pid,
        )

    @property
    def has_ended(self) -> bool:
        return self.process.poll() is not None

    def clear_away(self, *, blame: bool) -> None:
        """Kills what is left of the group, and frees the job that it held without waiting for the lease to lapse."""
        with suppress(ProcessLookupError, PermissionError):
            # Until the group is empty. A process that holds the encoder takes a moment to give its memory back.
            for _ in range(50):
                os.killpg(self.process.pid, signal.SIGKILL)
                self.process.wait()
                self.guard.wait()
                time.sleep(0.02)
        self.process.wait()
        self.guard.communicate()
        name = worker_name(self.process.pid)
        jobs = Job.objects.filter(worker=name, state=Job.State.RUNNING)
        try:
            Worker.objects.filter(name=name).delete()
            if blame:
                lifecycle.recover(jobs)
            else:
                for job in jobs:
                    lifecycle.give_back(job)
        except db.Error:
            db.connection.close()  # the lease will lapse instead


def stop(children: Iterable[Child], grace: float = GRACE_SECONDS) -> None:
    children = list(children)
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + grace
    while time.monotonic() < deadline and not all(child.has_ended for child in children):
        time.sleep(0.05)
    for child in children:
        child.process.kill()
    for child in children:
        child.clear_away(blame=False)
