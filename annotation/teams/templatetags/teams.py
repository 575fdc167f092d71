"""The team's parts of other pages."""

from typing import Any

from django import template
from django.db.models import QuerySet

from annotation.access.models import Membership
from annotation.accounts.models import User
from annotation.prepared import prepared, prepared_values
from annotation.review.board import Board
from annotation.teams.notices import notices_for
from annotation.teams.views.discussion import thread_context
from annotation.wordlists.models import Layer

register = template.Library()


@register.simple_tag
def unread_notices(user: User) -> int:
    return notices_for(user).filter(read=False).count()


@register.simple_tag
def own_blind_layer(board: Board) -> Layer | None:
    """Where the user is to judge this concept blind, if they have it open in another layer."""
    scope = board.scope
    if scope.layer.sealed:
        return None
    return next(iter(_sealed_layers(scope.user.pk, board.concept.pk)), None)


@prepared
def _sealed_layers(owner: int, concept: int) -> QuerySet[Layer]:
    return Layer.objects.filter(sealed=True, owner=owner, sheets__concept=concept).order_by("pk")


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
