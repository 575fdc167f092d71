"""Members, invitations, and who does which concept."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from annotation.access.models import Membership, Role
from annotation.access.scope import Scope
from annotation.accounts.services import full_link
from annotation.api.fields import Id, Ids, Input, Many, Output, RoleName, Strings, Text, Username, VersionSeen
from annotation.api.routes import Call, Routes
from annotation.history.api import EditMade
from annotation.history.models import Edit
from annotation.review.api.sheets import get_sheet
from annotation.teams import dashboard, invitations, members, workflow
from annotation.teams.models import Invitation
from engine.errors import InputError

routes = Routes("Team")


class MemberSerializer(Output):
    id = serializers.IntegerField(source="user_id")
    username = Username(source="user")
    role = RoleName()


class RoleChange(Input):
    role = RoleName()


class NewMember(RoleChange):
    username = serializers.CharField(max_length=150)


class InvitationSerializer(Output):
    id = serializers.IntegerField()
    role = RoleName()
    note = serializers.CharField()
    author = Username()
    expires = serializers.DateTimeField()


class InvitationWithLink(InvitationSerializer):
    link = serializers.URLField(help_text="It cannot be shown again.")


class NewInvitation(RoleChange):
    days = serializers.IntegerField(min_value=1, max_value=invitations.MAX_DAYS, default=invitations.DEFAULT_DAYS)
    note = Text(200, help_text="Whom it is meant for.")


class Assignment(Input):
    concepts = Ids()
    people = Strings(help_text="Usernames. The concepts are dealt out to them in turn; to nobody, taken back.")


class SheetVersion(VersionSeen):
    concept = Id()


class Approval(Input):
    sheets = Many(SheetVersion(), allow_empty=False)


class SendingBack(VersionSeen):
    reason = serializers.CharField(max_length=500)


class PersonProgressSerializer(Output):
    username = Username(source="user")
    role = RoleName()
    assigned = serializers.IntegerField()
    still_open = serializers.IntegerField(help_text="Of those assigned.")
    sent_back = serializers.IntegerField(help_text="Of those still open.")
    reviewed = serializers.IntegerField()
    approved = serializers.IntegerField(help_text="Of those reviewed.")
    edits = serializers.IntegerField()
    last_edit = serializers.DateTimeField(allow_null=True)


def member_ids(scope: Scope, usernames: Collection[str]) -> list[int]:
    ids = dict(scope.dataset.memberships.values_list("user__username", "user"))
    if strangers := [name for name in usernames if name not in ids]:
        raise InputError(f"{strangers[0]} is not a member of this dataset.")
    return [ids[name] for name in usernames]


@routes.get("members/", Role.VIEWER, page=MemberSerializer)
def list_members(call: Call) -> list[Membership]:
    return list(members.members_of(call.scope))


@routes.post("members/", Role.OWNER, body=NewMember, returns=MemberSerializer, status=201)
def add_member(call: Call) -> Membership:
    """For an account that exists. Anyone else needs an invitation."""
    return members.add_member(call.scope, **call.body)


@routes.patch("members/<int:user_id>/", Role.OWNER, body=RoleChange, returns=MemberSerializer)
def set_role(call: Call, user_id: int) -> Membership:
    return members.set_role(call.scope, user_id, call.body["role"])


@routes.delete("members/<int:user_id>/", Role.VIEWER)
def remove_member(call: Call, user_id: int) -> None:
    """An owner removes anyone, and anyone may leave. Their judgments and comments stay."""
    members.remove_member(call.scope, user_id)


@routes.get("invitations/", Role.OWNER, page=InvitationSerializer)
def list_invitations(call: Call) -> QuerySet[Invitation]:
    return invitations.invitations_of(call.scope)


@routes.post("invitations/", Role.OWNER, body=NewInvitation, returns=InvitationWithLink, status=201, secret=True)
def invite(call: Call) -> Any:
    """A link that makes one person a member. It is not stored, so a retry makes a second invitation."""
    invitation: Any
    invitation, path = invitations.invite(call.scope, **call.body)
    invitation.link = full_link(call.request, path)
    return invitation


@routes.delete("invitations/<int:invitation_id>/", Role.OWNER)
def withdraw_invitation(call: Call, invitation_id: int) -> None:
    invitations.withdraw_invitation(call.scope, invitation_id)


@routes.get("progress/", Role.VIEWER, page=PersonProgressSerializer)
def list_progress(call: Call) -> list[dashboard.PersonProgress]:
    """By person, in concepts of the team's layer."""
    return dashboard.progress_by_person(call.scope)


@routes.post("sheets/assign/", Role.CURATOR, body=Assignment, returns=EditMade)
def assign_concepts(call: Call) -> Edit | None:
    return workflow.assign(call.scope, call.body["concepts"], member_ids(call.scope, call.body["people"]))


@routes.post("sheets/approve/", Role.CURATOR, body=Approval, returns=EditMade)
def approve_sheets(call: Call) -> Edit | None:
    """Reviewed concepts: all of them, or none."""
    return workflow.approve(call.scope, {one["concept"]: one["version"] for one in call.body["sheets"]})


@routes.post("sheets/<int:concept_id>/send-back/", Role.CURATOR, body=SendingBack, returns=EditMade, current=get_sheet)
def send_sheet_back(call: Call, concept_id: int) -> Edit | None:
    return workflow.send_back(call.scope, concept_id, **call.body)
