"""Adding many rows at once. Most of `bulk_create`'s time goes into compiling SQL for each value."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

from django.db import connection, models


def insert(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Each row has a value of the right type for each of the named fields."""
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    adapters = [_adapter(field) for field in fields]
    adapted = [[adapt(value) if adapt else value for adapt, value in zip(adapters, row, strict=True)] for row in rows]
    quoted = connection.ops.quote_name
    statement = f"INSERT INTO {quoted(model._meta.db_table)} ({', '.join(quoted(f.column) for f in fields)}) VALUES"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            from psycopg2.extras import execute_values

            execute_values(cursor, f"{statement} %s", adapted, page_size=1000)
        else:
            cursor.executemany(f"{statement} ({', '.join(['%s'] * len(fields))})", adapted)


def _adapter(field: models.Field) -> Callable[[Any], Any] | None:
    if isinstance(field, models.JSONField):
        return json.dumps
    return cache(connection.ops.adapt_datetimefield_value) if isinstance(field, models.DateTimeField) else None
