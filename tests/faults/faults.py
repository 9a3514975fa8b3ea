"""Each fault is given the trial and the id of a worker that is being held in the middle of a job."""

import os
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress

import psycopg2
from django.conf import settings

from tests.services import wait_until
from vitrine.jobs import waking
from vitrine.jobs.models import QUEUES


def kill_worker(trial, pid):
    os.kill(pid, signal.SIGKILL)


def blackout(trial, pid):
    """The workers' machine and Redis die together. No supervisor is left, so only the lease frees the job."""
    for member in trial.workers.family():
        with suppress(ProcessLookupError):
            os.kill(member, signal.SIGKILL)
    if trial.redis:
        trial.redis.stop()
    trial.visitor.visit()
    if trial.redis:
        trial.redis.start()
    trial.start_workers()


def lose_queue(trial, pid):
    """Redis is down while the worker goes on, so the messages for the next steps are lost too."""
    if trial.redis:
        trial.redis.stop()
        trial.release()
        time.sleep(1)
        trial.redis.start()
        return
    trial.release()
    with closing(sqlite3.connect(settings.EMBEDDED_BROKER, timeout=60, isolation_level=None)) as broker:
        for _ in range(50):
            broker.execute("DELETE FROM kombu_message")
            time.sleep(0.02)


def restart_database(trial, pid):
    with trial.visitor.expecting_errors():
        trial.postgres.stop()
        trial.release()
        time.sleep(1)
        trial.postgres.start()


def deliver_twice(trial, pid):
    """The worker stalls until its job is handed out again, and then carries on as if the job were still its own."""
    os.kill(pid, signal.SIGSTOP)
    for queue in QUEUES * 2:
        waking.wake(queue)
    time.sleep(settings.VITRINE_LEASE_SECONDS + 3)
    os.kill(pid, signal.SIGCONT)


def fill_disk(trial, pid):
    """For two seconds the kernel refuses every write to a file by the workers and by PostgreSQL."""
    with trial.visitor.expecting_errors(bool(trial.postgres)):
        limit_files(trial, 0)
        trial.release()
        time.sleep(2)
        for _ in range(2):  # again for any process that was being started
            limit_files(trial, resource.RLIM_INFINITY)
        if trial.postgres:
            wait_until(lambda: revive(trial.postgres), "PostgreSQL", [psycopg2.OperationalError])


def limit_files(trial, size):
    def limit(pids):
        for pid in pids:
            with suppress(ProcessLookupError):
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit(trial.workers.family())
    if trial.postgres:
        server = str(trial.postgres.process.pid)
        children = subprocess.run(["pgrep", "-P", server], capture_output=True, text=True).stdout.split()
        # Only a process of PostgreSQL's own user may set its limits.
        for pid in (server, *children):
            subprocess.run(["prlimit", "--pid", pid, f"--fsize={size}:"], **trial.postgres.options)


def revive(postgres):
    """PostgreSQL shuts down when it can't write its log."""
    if postgres.process.poll() is not None:
        postgres.start()
    return postgres.execute("CHECKPOINT")


def corrupt_cache(trial, pid):
    cached = list(settings.VITRINE_HOME.glob("cache/models/*.bin"))
    assert cached
    for path in cached:
        with suppress(FileNotFoundError):
            data = path.read_bytes()
            keep = trial.chance.randrange(len(data) or 1)
            damaged = path.with_suffix(".damaged")
            damaged.write_bytes(data[:keep] + trial.chance.choice([b"", b"\xff" * (len(data) - keep)]))
            damaged.replace(path)
    # New web processes, which have to load the model from that cache.
    with trial.visitor.expecting_errors():
        trial.web.stop()
        trial.start_web()


FAULTS = {
    fault.__name__: fault
    for fault in (kill_worker, blackout, lose_queue, restart_database, deliver_twice, fill_disk, corrupt_cache)
}
NEED_SERVERS = {"restart_database"}
