import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from annotation.access.models import Role
from annotation.access.scope import Scope, open_scope
from annotation.accounts.models import User
from annotation.accounts.services import token_digest
from annotation.errors import Conflict
from annotation.history.editing import lock_dataset
from annotation.teams.checks import checked_text
from annotation.teams.models import Invitation
from annotation.teams.notices import notify
from engine.errors import InputError

DEFAULT_DAYS = 7
MAX_DAYS = 90


def invite(scope: Scope, role: Role, *, days: int = DEFAULT_DAYS, note: str = "") -> tuple[Invitation, str]:
    """The invitation, and the path of its link, which cannot be shown again."""
    scope.require(Role.OWNER)
    if not 1 <= days <= MAX_DAYS:
        raise InputError(f"An invitation lasts between 1 and {MAX_DAYS} days.")
    key = secrets.token_hex(20)
    invitation = scope.dataset.invitations.create(
        role=role,
        note=checked_text(note, "note", 200, required=False),
        digest=token_digest(key),
        author=scope.user,
        expires=timezone.now() + timedelta(days=days),
    )
    return invitation, reverse("invitation", args=[key])


def invitations_of(scope: Scope) -> QuerySet[Invitation]:
    scope.require(Role.OWNER)
    return _valid().filter(dataset=scope.dataset).order_by("-pk")


def withdraw_invitation(scope: Scope, invitation_id: int) -> None:
    get_object_or_404(invitations_of(scope), pk=invitation_id).delete()


def find_invitation(key: str) -> Invitation | None:
    return _valid().filter(digest=token_digest(key)).first()


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> Scope:
    """A member who has the role already, or a higher one, leaves the link unspent."""
    dataset = lock_dataset(invitation.dataset)
    if not dataset.memberships.filter(user=user, role__gte=invitation.role).exists():
        spent, _ = _valid().filter(pk=invitation.pk).delete()
        if not spent:
            raise Conflict("This invitation has just been used or withdrawn.")
        dataset.memberships.update_or_create(user=user, defaults={"role": invitation.role})
        scope = open_scope(user, dataset.pk)
        notify(scope, [invitation.author_id], f"joined as {scope.role.label.lower()}", scope.url("members"))
    return open_scope(user, dataset.pk)


def _valid() -> QuerySet[Invitation]:
    valid = Invitation.objects.filter(expires__gt=timezone.now(), dataset__deleted=None, author__is_active=True)
    return valid.select_related("dataset", "author")
