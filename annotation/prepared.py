"""Queries whose SQL is built once. On a key stroke's path, building one takes several times as long as running it."""

from collections.abc import Callable
from functools import cache
from inspect import signature
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)
Result = TypeVar("Result")
Build = Callable[..., QuerySet[Any, Any]]

MAX_ID = 2**63 - 1
FIRST_STAND_IN = 1_999_999_000  # for an id while the SQL is built; no such number is ever a constant of a query


def prepared(build: Callable[..., QuerySet[Row]]) -> Callable[..., list[Row]]:
    """For a function from ids to a query for the rows of one table, without `select_related` or `values`."""
    return _built_once(build, lambda model, sql, parameters: list(model._base_manager.raw(sql, parameters)))


def prepared_values(build: Build) -> Callable[..., list[tuple[Any, ...]]]:
    """For a function from ids to a `values_list` of numbers and texts."""

    def fetch(model: type[Model], sql: str, parameters: list[Any]) -> list[tuple[Any, ...]]:
        with connection.cursor() as cursor:
            cursor.execute(sql, parameters)
            return list(cursor.fetchall())

    return _built_once(build, fetch)


def _built_once(build: Build, fetch: Callable[[Any, str, list[Any]], list[Result]]) -> Callable[..., list[Result]]:
    stand_ins = range(FIRST_STAND_IN, FIRST_STAND_IN + len(signature(build).parameters))

    @cache
    def statement() -> tuple[type[Model], str, tuple[Any, ...]]:
        query = build(*stand_ins)
        return query.model, *query.query.sql_with_params()

    def run(*ids: int) -> list[Result]:
        if max(ids) > MAX_ID:
            return []
        model, sql, constants = statement()
        given = dict(zip(stand_ins, ids, strict=True))
        return fetch(model, sql, [given.get(value, value) for value in constants])

    return run
