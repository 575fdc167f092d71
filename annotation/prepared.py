"""Queries whose SQL is built once. On a key stroke's path, building one takes several times as long as running it."""

from collections.abc import Callable
from functools import cache, wraps
from inspect import signature
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)

MAX_ID = 2**63 - 1
FIRST_STAND_IN = 1_999_999_000  # for an id while the SQL is built; no such number is ever a constant of a query


def prepared(build: Callable[..., QuerySet[Row]]) -> Callable[..., list[Row]]:
    """For a function from ids to a query for the rows of one table, without `select_related` or `values`."""
    stand_ins = range(FIRST_STAND_IN, FIRST_STAND_IN + len(signature(build).parameters))

    @cache
    def statement() -> tuple[type[Row], str, tuple[Any, ...]]:
        query = build(*stand_ins)
        return query.model, *query.query.sql_with_params()

    @wraps(build)
    def run(*ids: int) -> list[Row]:
        if max(ids) > MAX_ID:
            return []
        model, sql, constants = statement()
        given = dict(zip(stand_ins, ids, strict=True))
        return list(model._base_manager.raw(sql, [given.get(value, value) for value in constants]))

    return run
