"""The team's parts of other pages."""

from typing import Any

from django import template
from django.db.models import QuerySet

from annotation.access.models import Membership
from annotation.accounts.models import User
from annotation.prepared import prepared_values
from annotation.review.board import Board
from annotation.teams.notices import notices_for
from annotation.teams.views.discussion import thread_context

register = template.Library()


@register.simple_tag
def unread_notices(user: User) -> int:
    return notices_for(user).filter(read=False).count()


@register.simple_tag
def colleagues(board: Board) -> list[str]:
    return [name for (name,) in _other_members(board.scope.dataset.pk, board.scope.user.pk)]


@prepared_values
def _other_members(dataset: int, user: int) -> QuerySet[Membership, tuple[str]]:
    others = Membership.objects.filter(dataset=dataset).exclude(user=user)
    return others.order_by("user__username").values_list("user__username")


@register.inclusion_tag("teams/_thread.html", takes_context=True)
def thread(context: template.RequestContext, board: Board) -> dict[str, Any]:
    return thread_context(board.scope, board.concept.pk) | {"request": context.request}
