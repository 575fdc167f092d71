"""Queries whose SQL is built once. On a key stroke's path, building one takes several times as long as running it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from inspect import signature
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model, QuerySet
from django.db.models.base import ModelState

Row = TypeVar("Row", bound=Model)
Build = Callable[..., QuerySet[Any, Any]]

MAX_ID = 2**63 - 1
FIRST_STAND_IN = 1_999_999_000  # for an id while the SQL is built; no such number is ever a constant of a query


def prepared(build: Callable[..., QuerySet[Row]]) -> Callable[..., list[Row]]:
    """For a function from ids to a query for the rows of one table, without `select_related` or `values`."""
    statement = cache(lambda: _Statement(build))
    return lambda *ids: statement().instances(ids)


def prepared_values(build: Build) -> Callable[..., list[Any]]:
    """For a function from ids to a `values_list` of fields."""
    statement = cache(lambda: _Statement(build))
    return lambda *ids: statement().rows(ids)


class _Statement:
    def __init__(self, build: Build) -> None:
        self.stand_ins = range(FIRST_STAND_IN, FIRST_STAND_IN + len(signature(build).parameters))
        query = build(*self.stand_ins)
        self.model = query.model
        self.compiler: Any = query.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.constants = self.compiler.as_sql()
        columns = [column for column, _, _ in self.compiler.select]
        self.names = [column.target.attname for column in columns]
        self.converters = self.compiler.get_converters(columns)

    def rows(self, ids: Sequence[int]) -> list[Sequence[Any]]:
        if max(ids) > MAX_ID:
            return []
        given = dict(zip(self.stand_ins, ids, strict=True))
        with _planned_once(), connection.cursor() as cursor:
            cursor.execute(self.sql, [given.get(value, value) for value in self.constants])
            rows = cursor.fetchall()
        return list(self.compiler.apply_converters(rows, self.converters) if self.converters else rows)

    def instances(self, ids: Sequence[int]) -> list[Any]:
        """Made as unpickling makes them, without the constructor's signals and its work on each field."""
        instances = []
        for row in self.rows(ids):
            instance, state = object.__new__(self.model), ModelState()
            state.adding, state.db = False, DEFAULT_DB_ALIAS
            vars(instance).update(zip(self.names, row, strict=True), _state=state)
            instances.append(instance)
        return instances


@contextmanager
def _planned_once() -> Iterator[None]:
    """Postgres keeps a plan if it binds the values itself. For all queries, that would limit them to 65,535 values."""
    if connection.vendor != "postgresql":
        yield
        return
    from django.db.backends.postgresql.base import ServerBindingCursor

    connection.ensure_connection()
    link = connection.connection
    usual, link.cursor_factory = link.cursor_factory, ServerBindingCursor
    try:
        yield
    finally:
        link.cursor_factory = usual
