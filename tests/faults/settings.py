"""Settings that let a trial hold a worker after a chosen SQL statement. Small jobs are too quick to hit by luck.

A trial's conditions can also make one picture crash its reader, and have a tiny training shared between workers.
"""

import json
import os
import re
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db.backends.signals import connection_created
from django.utils.encoding import force_str

from vitrine.settings import *  # noqa: F403

TRAP = Path(os.environ["FAULT_TRAP"])
SHARD_WORKS = 4


def condition(name):
    with suppress(FileNotFoundError):
        return json.loads(TRAP.with_name("conditions").read_text()).get(name)


def hold_when_trapped(execute, sql, params, many, context):
    result = execute(sql, params, many, context)
    with suppress(FileNotFoundError):
        queue, pattern = json.loads(TRAP.read_text())
        if (
            queue in sys.argv
            and re.match(pattern, force_str(sql))
            and threading.current_thread() is threading.main_thread()
        ):
            sprung = TRAP.rename(TRAP.with_suffix(f".{os.getpid()}"))
            while sprung.exists():
                time.sleep(0.02)
    return result


def apply_conditions(execute, sql, params, many, context):
    reads_pixels = force_str(sql).startswith('SELECT "collection_rendition"')
    if reads_pixels and (image := condition("poisoned_image")) and image in params:
        os.kill(os.getpid(), signal.SIGKILL)
    if "training" in sys.argv and (shards := sys.modules.get("vitrine.modeling.tree.shards")):
        shards.SHARD_WORKS, sys.modules["vitrine.jobs.running"].HEAD_START_SECONDS = SHARD_WORKS, 10
        settings.VITRINE_SHARED_EM_WORKS = 0 if condition("share") else 10**9
    return execute(sql, params, many, context)


def crash_on_poisoned_file(event, arguments):
    if (
        event == "open"
        and (path := Path(str(arguments[0]))).suffix == ".png"
        and path.name == condition("poisoned_file")
    ):
        os.kill(os.getpid(), signal.SIGKILL)


def watch(connection, **_):
    if hold_when_trapped not in connection.execute_wrappers:
        connection.execute_wrappers += [hold_when_trapped, apply_conditions]


if "run_worker" in sys.argv:
    # On a busy machine, a worker that gives way to others would lose its short lease.
    os.nice = lambda increment: 0
    connection_created.connect(watch)
    sys.addaudithook(crash_on_poisoned_file)
