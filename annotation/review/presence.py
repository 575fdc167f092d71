from datetime import timedelta

from django.utils import timezone

from annotation.accounts.models import User
from annotation.detection.models import Proposal
from annotation.review.models import Presence, Sheet

PRESENT_FOR = timedelta(seconds=12)


def announce(user: User, sheet: Sheet, proposal_id: int | None) -> list[str]:
    """Note that the user has this sheet open, and return the names of the others who have."""
    now = timezone.now()
    shown = Proposal.objects.filter(pk=proposal_id or 0, run__layer=sheet.layer_id).values_list("pk", flat=True).first()
    Presence.objects.bulk_create(
        [Presence(sheet=sheet, user=user, proposal_id=shown, seen=now)],
        update_conflicts=True,
        unique_fields=["sheet", "user"],
        update_fields=["proposal", "seen"],
    )
    others = Presence.objects.filter(sheet=sheet, seen__gt=now - PRESENT_FOR).exclude(user=user)
    return list(others.order_by("user__username").values_list("user__username", flat=True))
