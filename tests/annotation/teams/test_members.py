from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from annotation.access.models import Role
from annotation.access.scope import open_scope, visible_datasets
from annotation.accounts.models import User
from annotation.errors import Conflict
from annotation.teams import invitations, members, workflow
from annotation.teams.models import Invitation
from engine.errors import InputError
from tests.site import PASSWORD, add_member, board_of, make_user
from tests.team import concept_ids

SIGN_UP = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}


def test_the_last_owner_can_neither_leave_nor_step_down(scope, ann):
    with pytest.raises(Conflict, match="needs an owner"):
        members.remove_member(scope, scope.user.pk)
    with pytest.raises(Conflict, match="needs an owner"):
        members.set_role(scope, scope.user.pk, Role.CURATOR)
    members.set_role(scope, ann.user.pk, Role.OWNER)
    members.remove_member(scope, scope.user.pk)
    assert not visible_datasets(scope.user)


def test_an_owner_who_has_just_been_removed_cannot_remove_another(scope):
    second, third = (add_member(scope, name, Role.OWNER) for name in ("second", "third"))
    members.remove_member(scope, second.user.pk)
    with pytest.raises(Conflict, match="no longer an owner"):
        members.remove_member(second, third.user.pk)


def test_anyone_may_leave_but_only_an_owner_removes_others(scope, ann, bo):
    with pytest.raises(PermissionDenied):
        members.remove_member(ann, bo.user.pk)
    members.remove_member(ann, ann.user.pk)
    assert [member.user.username for member in members.members_of(scope)] == ["owner", "bo"]


def test_a_member_who_may_no_longer_judge_loses_their_concepts(scope, ann):
    workflow.assign(scope, concept_ids(scope, "dog"), [ann.user.pk])
    members.set_role(scope, ann.user.pk, Role.VIEWER)
    assert board_of(scope, "dog").sheet.assignee is None


def test_an_account_is_added_by_name_once(scope):
    script = make_user("script")
    members.add_member(scope, " script ", Role.CURATOR)
    assert open_scope(script, scope.dataset.pk).role == Role.CURATOR
    with pytest.raises(Conflict):
        members.add_member(scope, "script", Role.OWNER)
    with pytest.raises(InputError, match="no account"):
        members.add_member(scope, "nobody", Role.VIEWER)


@pytest.mark.parametrize(("address", "warned"), [("", True), ("https://cognates.example.org", False)])
def test_an_owner_is_warned_that_a_laptops_link_opens_nowhere_else(scope, client, settings, address, warned):
    settings.SITE_URL = address
    client.force_login(scope.user)
    assert ("Only this computer" in client.get(scope.url("members")).text) == warned


def test_an_invitation_makes_one_account_with_its_role(scope, client):
    _, link = invitations.invite(scope, Role.CURATOR)
    assert client.get(link).status_code == 200
    assert client.post(link, SIGN_UP).url == scope.url("dataset")
    newcomer = User.objects.get(username="newcomer")
    assert open_scope(newcomer, scope.dataset.pk).role == Role.CURATOR
    assert not newcomer.is_superuser
    client.logout()
    assert client.post(link, SIGN_UP | {"username": "second"}).status_code == 410


def test_an_existing_account_joins_by_invitation(scope, client):
    _, link = invitations.invite(scope, Role.VIEWER)
    colleague = make_user("colleague")
    client.force_login(colleague)
    client.get(link)
    assert not visible_datasets(colleague)
    client.post(link)
    assert list(visible_datasets(colleague)) == [scope.dataset]


def test_an_owner_who_tries_the_link_keeps_the_role_and_the_link(scope, signed_in):
    _, link = invitations.invite(scope, Role.VIEWER)
    signed_in.post(link)
    assert open_scope(scope.user, scope.dataset.pk).is_owner
    assert invitations.invitations_of(scope).count() == 1


def test_an_invitation_dies_with_time_withdrawal_or_its_authors_role(scope, client):
    second = add_member(scope, "second", Role.OWNER)
    made = [invitations.invite(author, Role.OWNER) for author in (scope, scope, second)]
    (expired, _), (withdrawn, _), _ = made
    Invitation.objects.filter(pk=expired.pk).update(expires=timezone.now() - timedelta(seconds=1))
    invitations.withdraw_invitation(scope, withdrawn.pk)
    members.set_role(scope, second.user.pk, Role.CURATOR)
    assert [client.post(link, SIGN_UP).status_code for _, link in made] == [410] * 3
    assert not User.objects.filter(username="newcomer").exists()
