"""Reads and writes past the ORM, whose work on each cell costs far more than the database's own."""

from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

import orjson
from django.db import connection, models
from django.db.models.functions import Cast

ROWS_A_STATEMENT = 500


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


def insert_instances(rows: Sequence[models.Model]) -> None:
    """Of one model whose fields hold plain values or JSON. Each gets its primary key."""
    meta, quote = rows[0]._meta, connection.ops.quote_name
    names = [field.attname for field in meta.concrete_fields if not field.primary_key]
    values = _stored(type(rows[0]), names, map(attrgetter(*names), rows))
    head = f"INSERT INTO {quote(meta.db_table)} ({', '.join(map(quote, names))}) VALUES"
    places = f"({', '.join(['%s'] * len(names))})"
    keys: list[int] = []
    with connection.cursor() as cursor:
        for start in range(0, len(rows), ROWS_A_STATEMENT):
            batch = values[start : start + ROWS_A_STATEMENT]
            cursor.execute(f"{head} {', '.join([places] * len(batch))} RETURNING id", list(chain(*batch)))
            keys += sorted(key for (key,) in cursor.fetchall())
    for row, key in zip(rows, keys, strict=True):
        row.pk, row._state.adding, row._state.db = key, False, connection.alias


def update_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Each row holds plain values or JSON for the named fields, and then its primary key."""
    quote = connection.ops.quote_name
    assignments = ", ".join(f"{quote(name)} = %s" for name in names)
    statement = f"UPDATE {quote(model._meta.db_table)} SET {assignments} WHERE id = %s"
    with connection.cursor() as cursor:
        cursor.executemany(statement, _stored(model, names, rows))


def _stored(model: type[models.Model], names: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> list[list[Any]]:
    json_columns = [
        place for place, name in enumerate(names) if isinstance(model._meta.get_field(name), models.JSONField)
    ]
    stored = list(map(list, rows))
    for row in stored:
        for place in json_columns:
            row[place] = as_json(row[place])
    return stored


def json_text(name: str) -> Cast:
    """A JSON field for `values_list`, unparsed."""
    return Cast(name, models.TextField())


def as_json(value: object) -> str:
    return orjson.dumps(value).decode()
