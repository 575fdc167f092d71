"""Pages of a list. Rows of the database are paged by id, so that edits between two pages skip or repeat none."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from annotation.api.fields import MAX_ID, Input, Output, Row

DEFAULT_PAGE_SIZE = 1000
MAX_PAGE_SIZE = 10_000


class Paging(Input):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, default=DEFAULT_PAGE_SIZE)
    cursor = serializers.IntegerField(
        min_value=0, max_value=MAX_ID, default=0, help_text="Set in `next`, which is the address to follow."
    )


@dataclass(frozen=True, slots=True)
class Lazily:
    """A list whose rows cost something to describe, which is done for one page of them only."""

    rows: Sequence[Any]
    describe: Callable[[Any], Iterable[Any]]  # takes several rows

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, part: slice) -> Iterable[Any]:
        return self.describe(self.rows[part])


def page_of(
    rows: QuerySet[Any] | Sequence[Any] | Lazily, shape: Output, request: Request, limit: int, cursor: int
) -> dict[str, Any]:
    """A queryset comes oldest first, unless its ordering begins with a descending field."""
    if isinstance(rows, QuerySet):
        newest_first = any(str(name).startswith("-") for name in rows.query.order_by[:1])
        count = rows.count()
        if cursor:
            rows = rows.filter(pk__lt=cursor) if newest_first else rows.filter(pk__gt=cursor)
        ids, results = _read(rows.order_by("-pk" if newest_first else "pk")[: limit + 1], shape)
        following = ids[limit - 1] if len(ids) > limit else None
    else:
        count, results = len(rows), [shape.to_representation(row) for row in rows[cursor : cursor + limit]]
        following = cursor + limit if cursor + limit < count else None
    return {
        "count": count,
        "next": following and replace_query_param(request.build_absolute_uri(), "cursor", following),
        "results": results[:limit],
    }


def _read(rows: QuerySet[Any], shape: Output) -> tuple[Sequence[int], list[dict[str, Any]]]:
    if not isinstance(shape, Row):
        return [row.pk for row in rows], [shape.to_representation(row) for row in rows]
    names, fields = list(shape.fields), list(shape.fields.values())
    cells = rows.values_list(*("__".join(field.source_attrs) for field in fields))
    columns = [
        [None if value is None else field.to_representation(value) for value in column]
        for field, column in zip(fields, zip(*cells, strict=True), strict=False)
    ]
    results = [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]
    return [result["id"] for result in results], results
