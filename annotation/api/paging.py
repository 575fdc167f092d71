"""Pages of a list. Rows of the database are paged by id, so that edits between two pages skip or repeat none."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from annotation.api.fields import MAX_ID, Input
from annotation.api.routes import Shape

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
    rows: QuerySet[Any] | Sequence[Any] | Lazily, shape: Shape, request: Request, limit: int, cursor: int
) -> Any:
    """A queryset comes oldest first, unless its ordering begins with a descending field."""
    if isinstance(rows, QuerySet):
        newest_first = any(str(name).startswith("-") for name in rows.query.order_by[:1])
        count = rows.count()
        if cursor:
            rows = rows.filter(pk__lt=cursor) if newest_first else rows.filter(pk__gt=cursor)
        shown = list(rows.order_by("-pk" if newest_first else "pk")[: limit + 1])
        following = shown[limit - 1].pk if len(shown) > limit else None
    else:
        count, shown = len(rows), list(rows[cursor : cursor + limit])
        following = cursor + limit if cursor + limit < count else None
    return {
        "count": count,
        "next": following and replace_query_param(request.build_absolute_uri(), "cursor", following),
        "results": shape(shown[:limit], many=True, context={"request": request}).data,
    }
