"""Settings that let a trial hold a worker after a chosen SQL statement. Small jobs are too quick to hit by luck."""

import json
import os
import re
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from django.db.backends.signals import connection_created

from vitrine.settings import *  # noqa: F403

TRAP = Path(os.environ["FAULT_TRAP"])


def hold_when_trapped(execute, sql, params, many, context):
    result = execute(sql, params, many, context)
    with suppress(FileNotFoundError):
        queue, pattern = json.loads(TRAP.read_text())
        if queue in sys.argv and re.match(pattern, sql) and threading.current_thread() is threading.main_thread():
            sprung = TRAP.rename(TRAP.with_suffix(f".{os.getpid()}"))
            while sprung.exists():
                time.sleep(0.02)
    return result


@connection_created.connect
def watch(connection, **_):
    if hold_when_trapped not in connection.execute_wrappers:
        connection.execute_wrappers.append(hold_when_trapped)
