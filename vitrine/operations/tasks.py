"""The scheduler's housekeeping."""

from django.contrib.sessions.backends.db import SessionStore

from vitrine.jobs import work
from vitrine.operations import health


@work.periodic(10)
def show_life() -> None:
    health.scheduler_file().touch()


work.periodic(24 * 3600)(SessionStore.clear_expired)
