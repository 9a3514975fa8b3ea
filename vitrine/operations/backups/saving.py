"""Writes a backup of one moment, row by row, while the site goes on."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from vitrine.operations.backups import tables

# Who is signed in, and which workers are alive, mean nothing in another place and time.
# Visitors' pictures are kept for a day only.
LEFT_OUT = {"django_session", "jobs_worker", "search_upload"}


def save(file: IO[bytes]) -> int:
    """Returns the number of rows."""
    loader = MigrationLoader(connection)
    saved = {}
    with snapshot(), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for table in tables.of(loader.project_state()):
            if (name := tables.name(table)) in LEFT_OUT:
                continue
            entry = zipfile.ZipInfo(name)
            # Images and arrays hardly shrink, and trying would take ten times as long.
            entry.compress_type = zipfile.ZIP_STORED if tables.binary_places(table) else zipfile.ZIP_DEFLATED
            with archive.open(entry, "w", force_zip64=True) as stream:
                rows = tables.write(table, stream)
            saved[name] = {"rows": rows, "last_id": tables.last_id(table)}
        manifest = {
            "format": tables.FORMAT,
            "made_at": timezone.now().isoformat(),
            "migrations": loader.graph.leaf_nodes(),
            "tables": saved,
        }
        archive.writestr(tables.MANIFEST, json.dumps(manifest, indent=1))
    return sum(table["rows"] or 0 for table in saved.values())


@contextmanager
def snapshot() -> Iterator[None]:
    """A transaction that sees nothing committed after its first read, and keeps no writer waiting."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
        else:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
