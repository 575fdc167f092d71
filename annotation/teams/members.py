"""Who belongs to a dataset, and in which role."""

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotation.access.models import Membership, Role
from annotation.access.scope import Scope
from annotation.accounts.services import user_named
from annotation.errors import Conflict
from annotation.history.editing import lock_dataset
from annotation.teams.checks import checked_text, in_team_layer
from annotation.teams.notices import notify
from annotation.teams.workflow import release_assignments


def members_of(scope: Scope) -> QuerySet[Membership]:
    return scope.dataset.memberships.select_related("user").order_by("-role", "user__username")


@transaction.atomic
def add_member(scope: Scope, username: str, role: Role) -> Membership:
    """For an account that exists. Anyone else needs an invitation."""
    _lock_as_owner(scope)
    user = user_named(checked_text(username, "name"))
    membership, added = scope.dataset.memberships.get_or_create(user=user, defaults={"role": role})
    if not added:
        raise Conflict(f"{user} is a member already.")
    summary = f"added you as {Role(role).label.lower()}"
    notify(in_team_layer(scope), [user.pk], summary, scope.dataset.get_absolute_url())
    return membership


@transaction.atomic
def set_role(scope: Scope, user_id: int, role: Role) -> Membership:
    _lock_as_owner(scope)
    membership = get_object_or_404(members_of(scope), user=user_id)
    _give_up_duties(scope, membership, role)
    membership.role = role
    membership.save()
    return membership


@transaction.atomic
def remove_member(scope: Scope, user_id: int) -> None:
    """An owner removes anyone, and anyone may leave. Their judgments and comments stay."""
    if user_id == scope.user.pk:
        lock_dataset(scope.dataset)
    else:
        _lock_as_owner(scope)
    membership = get_object_or_404(members_of(scope), user=user_id)
    _give_up_duties(scope, membership, Role.VIEWER)
    membership.delete()


def _lock_as_owner(scope: Scope) -> None:
    """Changes of membership take turns, or two owners could remove each other."""
    scope.require(Role.OWNER)
    lock_dataset(scope.dataset)
    if not scope.dataset.memberships.filter(user=scope.user, role=Role.OWNER).exists():
        raise Conflict("You are no longer an owner of this dataset.")


def _give_up_duties(scope: Scope, membership: Membership, new_role: Role) -> None:
    if membership.role == Role.OWNER and new_role < Role.OWNER:
        other_owners = scope.dataset.memberships.filter(role=Role.OWNER, user__is_active=True).exclude(pk=membership.pk)
        if not other_owners.exists():
            raise Conflict("A dataset needs an owner. Make someone else an owner first.")
        scope.dataset.invitations.filter(author=membership.user).delete()
    if membership.role >= Role.ANNOTATOR > new_role:
        release_assignments(scope, membership.user)
