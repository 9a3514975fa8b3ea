import logging
import time
from collections.abc import Callable
from typing import Any

from django.core.management import BaseCommand

from vitrine import logs
from vitrine.jobs import processes, registry, running

RETRY_SECONDS = 30

log = logging.getLogger("vitrine.scheduler")


class Command(BaseCommand):
    help = "Runs the scheduler, which recovers lost jobs, starts training when it is due, and prunes old data."

    def handle(self, *args: Any, **options: Any) -> None:
        """Not Celery beat, whose ticks would pass through the broker and the workers that they are to watch over."""
        logs.to_standard_output()
        processes.exit_on_sigterm()
        periods = registry.ticks()
        due = dict.fromkeys(periods, time.monotonic())
        log.info("The scheduler is running.")
        while True:
            tick = min(due, key=due.__getitem__)
            time.sleep(max(0, due[tick] - time.monotonic()))
            pause = periods[tick] if succeeds(tick) else min(periods[tick], RETRY_SECONDS)
            due[tick] = time.monotonic() + pause


def succeeds(tick: Callable[[], object]) -> bool:
    try:
        with running.through_outage():
            tick()
            return True
    except Exception:
        log.exception("A scheduled step failed.")
    return False
