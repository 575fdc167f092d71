from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotation.accounts.models import User
from annotation.prepared import prepared_values
from annotation.review import queries
from annotation.review.models import Presence, Sheet

PRESENT_FOR = timedelta(seconds=12)


def announce(user: User, sheet: Sheet, proposal_id: int | None) -> list[str]:
    """Note that the user has this sheet open, and return the names of the others who have."""
    now = timezone.now()
    shown = proposal_id if proposal_id and queries.proposal_id(sheet.layer_id, proposal_id) else None
    Presence.objects.bulk_create(
        [Presence(sheet=sheet, user=user, proposal_id=shown, seen=now)],
        update_conflicts=True,
        unique_fields=["sheet", "user"],
        update_fields=["proposal", "seen"],
    )
    return [name for name, seen in _other_visitors(sheet.pk, user.pk) if seen > now - PRESENT_FOR]


@prepared_values
def _other_visitors(sheet: int, user: int) -> QuerySet[Presence, tuple[str, datetime]]:
    others = Presence.objects.filter(sheet=sheet).exclude(user=user)
    return others.order_by("user__username").values_list("user__username", "seen")
