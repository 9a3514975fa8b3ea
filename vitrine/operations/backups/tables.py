"""One table as a stream: for each row a line of JSON, and then the row's binary values as they are."""

import json
from collections.abc import Iterator
from typing import IO, Any

from django.db import connection, models
from django.db.migrations.state import ProjectState

FORMAT = 1
MANIFEST = "manifest.json"

Table = type[models.Model]


def of(state: ProjectState) -> list[Table]:
    """Models as migrations see them: plain rows, without the hooks that ours run when they are saved."""
    found = state.apps.get_models(include_auto_created=True)
    return sorted((table for table in found if not table._meta.proxy), key=name)


def name(table: Table) -> str:
    return table._meta.db_table


def columns(table: Table) -> list[Any]:
    return sorted(table._meta.concrete_fields, key=lambda field: field.attname)


def binary_places(table: Table) -> list[int]:
    return [place for place, field in enumerate(columns(table)) if isinstance(field, models.BinaryField)]


def write(table: Table, file: IO[bytes]) -> int:
    binary, count = binary_places(table), 0
    rows = table._base_manager.order_by("pk").values_list(*(field.attname for field in columns(table)))
    for values in rows.iterator(chunk_size=8 if binary else 2000):
        row = list(values)
        blobs = {place: row[place] for place in binary if row[place] is not None}
        for place, blob in blobs.items():
            row[place] = len(blob)
        file.write(json.dumps(row, default=str).encode() + b"\n")
        for blob in blobs.values():
            file.write(blob)
        count += 1
    return count


def read(table: Table, file: IO[bytes]) -> Iterator[models.Model]:
    fields, binary = columns(table), binary_places(table)
    while line := file.readline():
        row = json.loads(line)
        for place in binary:
            row[place] = None if row[place] is None else file.read(row[place])
        yield table(**{field.attname: field.to_python(value) for field, value in zip(fields, row, strict=True)})


def last_id(table: Table) -> int | None:
    """The highest id ever given out. It is carried over, so that a deleted row's address never goes to a new one."""
    if not (key := table._meta.auto_field):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [name(table)])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [name(table), key.column])
        (given,) = cursor.fetchone()
    return max(given or 0, table._base_manager.aggregate(top=models.Max("pk"))["top"] or 0)


def set_last_id(table: Table, value: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name(table)])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [name(table), value])
        else:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [name(table), table._meta.pk.column, value]
            )
