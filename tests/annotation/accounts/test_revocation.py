import pytest
from django.test import Client

from annotation.access.models import Role
from annotation.accounts.models import User
from annotation.accounts.services import add_user, create_token, reset_path
from annotation.teams.invitations import invite
from cognateweb.cli import main
from tests.site import PASSWORD, add_member

NEW_PASSWORD = {"new_password1": "another test password", "new_password2": "another test password"}
ALL = {"session", "token", "reset link", "invitation"}


class WaysIn:
    """One of each kind that an account can hand out."""

    def __init__(self, scope):
        self.browser = Client()
        self.browser.force_login(scope.user)
        self.script = Client(headers={"Authorization": f"Token {create_token(scope.user, 'Nightly')}"})
        self.link = reset_path(User.objects.get(pk=scope.user.pk))
        _, self.invitation = invite(scope, Role.OWNER)

    def working(self):
        """A session is tried on a copy of its cookie, since trying it may end it."""
        browser = Client()
        browser.cookies.update(self.browser.cookies)
        works = {
            "session": browser.get("/account/").status_code == 200,
            "token": self.script.get("/api/v1/me/").status_code == 200,
            "reset link": Client().get(self.link).status_code == 302,
            "invitation": Client().get(self.invitation).status_code == 200,
        }
        return {name for name in works if works[name]}


@pytest.fixture
def admin(db):
    client = Client()
    client.force_login(add_user("admin", PASSWORD, admin=True))
    return client


@pytest.mark.parametrize("by_link", [True, False])
def test_a_new_password_revokes_every_other_way_in_and_says_so(scope, signed_in, by_link):
    own, colleagues = WaysIn(scope), WaysIn(add_member(scope, "colleague", Role.OWNER))
    create_token(scope.user, "Notebook")
    assert own.working() == ALL
    form = signed_in.get(own.link if by_link else "/account/password/", follow=True)
    assert "revokes your API tokens" in form.text
    page = signed_in.post(form.request["PATH_INFO"], NEW_PASSWORD | {"old_password": PASSWORD}, follow=True)
    assert "Revoked: the API token “Nightly”, the API token “Notebook”, 1 open invitation." in page.text
    assert (own.working(), colleagues.working()) == (set(), ALL)
    assert signed_in.get("/account/").status_code == 200


def test_a_refused_password_revokes_nothing(scope, signed_in):
    own = WaysIn(scope)
    signed_in.post("/account/password/", NEW_PASSWORD | {"old_password": "wrong"})
    assert own.working() == ALL


@pytest.mark.parametrize("by_an_earlier_release", [False, True])
def test_an_enabled_account_has_its_password_and_nothing_else(scope, admin, client, by_an_earlier_release):
    own, address = WaysIn(scope), f"/accounts/{scope.user.pk}/active/"
    if by_an_earlier_release:
        User.objects.filter(pk=scope.user.pk).update(is_active=False)
    else:
        page = admin.post(address, follow=True)
        assert "Disabled owner. Revoked: the API token “Nightly”, 1 open invitation." in page.text
    admin.post(address, {"active": ""})
    assert own.working() == set()
    assert client.post("/login/", {"username": "owner", "password": PASSWORD}).status_code == 302
    scope.user.refresh_from_db()
    new = WaysIn(scope)
    admin.post(address, {"active": ""})
    assert new.working() == ALL, "an admin's stale page enables it a second time"


@pytest.mark.parametrize("action", ["token", "reset"])
def test_the_command_hands_out_nothing_for_a_disabled_account(user, capsys, monkeypatch, action):
    monkeypatch.setattr("cognateweb.commands.user.open_site", lambda args: None)
    User.objects.update(is_active=False)
    assert main(["user", action, "owner"]) != 0
    said = capsys.readouterr()
    assert (said.out, "owner is disabled" in said.err) == ("", True)
