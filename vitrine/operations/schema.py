"""Keeps the database in this version's format. The format is the set of migrations that have been applied."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from vitrine import home

ADVISORY_LOCK = int.from_bytes(b"vitrine")


def bring_up_to_date() -> None:
    with one_at_a_time():
        if is_behind():
            with ids_not_reused():
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    known = {*loader.disk_migrations, *(old for new in loader.replacements.values() for old in new.replaces)}
    ours = {app.label for app in apps.get_app_configs() if app.name.startswith("vitrine.")}
    for app, name in loader.applied_migrations:
        if app in ours and (app, name) not in known:
            raise CommandError(f"The database was made by a newer Vitrine (it has {app}.{name}). Upgrade Vitrine.")
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


@contextmanager
def ids_not_reused() -> Iterator[None]:
    """SQLite alters a table by copying it, which forgets the ids of deleted rows. Their addresses must stay dead."""
    given = []
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite" and connection.introspection.table_names():
            given = cursor.execute("SELECT seq, name FROM sqlite_sequence").fetchall()
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            for row in given:
                cursor.execute("UPDATE sqlite_sequence SET seq = max(seq, %s) WHERE name = %s", row)


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Web servers and workers start together, on one machine or several, and only one may set the database up."""
    if connection.vendor == "sqlite":
        with home.locked(settings.VITRINE_HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
