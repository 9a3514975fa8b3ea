"""Rebuilds the database as the backup's version had it, in one transaction. Migrating it forward comes after."""

import io
import json
import zipfile
import zlib
from typing import IO, Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from vitrine.collection.models import Work
from vitrine.jobs import status
from vitrine.operations import schema
from vitrine.operations.backups import tables

BATCH_BYTES = 8 * 2**20
BATCH_ROWS = 1000
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, ValidationError, IntegrityError)


def restore(file: IO[bytes], *, replace: bool) -> int:
    """Returns the number of rows."""
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = json.loads(archive.read(tables.MANIFEST))
            migrations = [(app, name) for app, name in manifest["migrations"]]
            check_version(manifest["format"], migrations)
            check_target(replace)
            # SQLite can change its tables only with foreign keys off. They are checked at the end instead.
            with schema.one_at_a_time(), connection.constraint_checks_disabled(), transaction.atomic():
                for table in rebuild(migrations):
                    if saved := manifest["tables"].get(tables.name(table)):
                        load(table, archive, saved)
                connection.check_constraints()
            return sum(saved["rows"] for saved in manifest["tables"].values())
    except DAMAGE as error:
        reason = str(error).partition("\n")[0]
        raise CommandError(f"This is not a whole Vitrine backup ({reason}). Nothing was changed.") from error


def check_version(format: int, migrations: list[tuple[str, str]]) -> None:
    if format > tables.FORMAT or not MigrationLoader(None).disk_migrations.keys() >= set(migrations):
        raise CommandError("The backup was made by a newer Vitrine. Upgrade Vitrine.")


def check_target(replace: bool) -> None:
    if not MigrationRecorder(connection).has_table():
        return
    schema.bring_up_to_date()
    if status.workers():
        raise CommandError("Workers are running on this database. Stop Vitrine, wait ten seconds, and restore again.")
    if not replace and (Work.objects.exists() or User.objects.exists()):
        raise CommandError("This installation has works or accounts already. Add --replace to discard them.")


def rebuild(migrations: list[tuple[str, str]]) -> list[tables.Table]:
    present = connection.introspection.table_names()
    ours = {*map(tables.name, tables.of(MigrationLoader(None).project_state())), "django_migrations"}
    with connection.schema_editor() as editor:
        for name in ours.intersection(present):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})
    made = tables.of(MigrationExecutor(connection).migrate(migrations))
    with connection.cursor() as cursor:
        for table in made:  # migrations may add rows of their own
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(tables.name(table))}")
    return made


def load(table: tables.Table, archive: zipfile.ZipFile, saved: dict[str, Any]) -> None:
    for field in tables.columns(table):
        field.auto_now = field.auto_now_add = False
    with io.BufferedReader(archive.open(tables.name(table))) as stream:  # type: ignore[type-var]
        batch, start = [], 0
        for row in tables.read(table, stream):
            batch.append(row)
            if len(batch) == BATCH_ROWS or stream.tell() - start > BATCH_BYTES:
                insert(table, batch)
                batch, start = [], stream.tell()
        insert(table, batch)
    if table._base_manager.count() != saved["rows"]:
        raise ValueError(f"{tables.name(table)} should have {saved['rows']} rows")
    if saved["last_id"]:
        tables.set_last_id(table, saved["last_id"])


def insert(table: tables.Table, rows: list[Any]) -> None:
    try:
        table._base_manager.bulk_create(rows)
    except (DataError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise CommandError(
            f"This database refuses a value in {tables.name(table)} ({reason}). Nothing was changed."
        ) from error
