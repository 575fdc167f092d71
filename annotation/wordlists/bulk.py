"""Inserts without model instances, which cost far more than the database's own work."""

from collections.abc import Iterable, Sequence
from typing import Any

import orjson
from django.db import connection, models


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """The rows hold plain values for the named fields, and `as_json` text for JSON ones. The rest get their default."""
    others = [field for field in model._meta.concrete_fields if not field.primary_key and field.attname not in names]
    defaults = tuple(
        as_json(field.get_default()) if isinstance(field, models.JSONField) else field.get_default() for field in others
    )
    quote = connection.ops.quote_name
    columns = [*names, *(field.attname for field in others)]
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row + defaults)
        else:
            places = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {table} VALUES ({places})", [row + defaults for row in rows])


def as_json(value: object) -> str:
    return orjson.dumps(value).decode()
