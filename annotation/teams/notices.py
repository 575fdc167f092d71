"""The inbox."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from annotation.access.scope import Scope, visible_datasets
from annotation.accounts.models import User
from annotation.review.models import Sheet
from annotation.teams.models import Comment, Notice


def notify(
    scope: Scope, user_ids: Iterable[int], summary: str, url: str, detail: str = "", comment: Comment | None = None
) -> None:
    """Nobody is told of their own doings."""
    Notice.objects.bulk_create(
        Notice(
            recipient_id=recipient,
            layer=scope.layer,
            author=scope.user,
            summary=summary,
            detail=detail,
            url=url,
            comment=comment,
        )
        for recipient in set(user_ids) - {scope.user.pk}
    )


def notices_for(user: User) -> QuerySet[Notice]:
    """Newest first. One that stems from someone's blind work, or could sway the user's, waits for the round's end."""
    visible = Q(layer__sealed=False) | Q(layer__owner=user)
    notices = user.notices.filter(visible, layer__dataset__in=visible_datasets(user), layer__removed=False)
    blind = Sheet.objects.filter(layer__owner=user, layer__sealed=True, layer__removed=False).values("concept")
    notices = notices.exclude(layer__sealed=False, comment__concept__in=blind)
    return notices.select_related("author", "layer__dataset").order_by("-pk")


def mark_read(user: User, notice_ids: Iterable[int] | None = None) -> None:
    """These notices, or all that the user can see."""
    notices = notices_for(user)
    (notices if notice_ids is None else notices.filter(pk__in=notice_ids)).update(read=True)
