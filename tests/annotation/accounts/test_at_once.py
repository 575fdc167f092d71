"""Forms that make an account, sent twice at once."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier, BrokenBarrierError

import pytest
from django.db import connection
from django.test import Client

from annotation.access.models import Role
from annotation.accounts.models import User
from annotation.accounts.services import add_user, first_account_path
from annotation.teams.invitations import invite
from tests.site import PASSWORD

pytestmark = pytest.mark.django_db(transaction=True)


def submit_at_once(paths, names, as_user=None):
    """The answers, by status. Each request holds its new row back for the other's, for as long as that may come."""
    ready, inserting = Barrier(2), Barrier(2)

    def meet(execute, sql, *arguments):
        if sql.startswith('INSERT INTO "accounts_user"'):
            with suppress(BrokenBarrierError):
                inserting.wait(0.2)
        return execute(sql, *arguments)

    def submit(path, name):
        browser = Client(raise_request_exception=False)
        try:
            if as_user:
                browser.force_login(as_user)
            ready.wait()
            with connection.execute_wrapper(meet):
                return browser.post(path, {"username": name, "password1": PASSWORD, "password2": PASSWORD})
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        return sorted(threads.map(submit, paths, names), key=lambda answer: answer.status_code)


@pytest.mark.parametrize("second", ["ada", "bo"])
def test_the_first_link_makes_one_admin(second):
    answers = submit_at_once([first_account_path()] * 2, ["ada", second])
    assert [answer.status_code for answer in answers] == [302, 302]
    assert User.objects.get().is_superuser
    assert sum("cognateweb_session" in answer.cookies for answer in answers) == 1


@pytest.mark.parametrize("second", ["ada", "Ada"])
def test_an_admin_adds_a_name_once(second):
    answers = submit_at_once(["/accounts/"] * 2, ["ada", second], add_user("admin", PASSWORD, admin=True))
    assert sorted(answer.status_code for answer in answers) == [200, 201]
    assert sum("already an account" in answer.text for answer in answers) == 1
    assert User.objects.count() == 2


@pytest.mark.parametrize("second", ["ada", "bo"])
def test_an_invitation_makes_one_account(scope, second):
    answers = submit_at_once([invite(scope, Role.VIEWER)[1]] * 2, ["ada", second])
    assert [answer.status_code for answer in answers] == [302, 410]
    assert User.objects.count() == scope.dataset.memberships.count() == 2


def test_of_two_guests_who_choose_one_name_the_second_keeps_their_invitation(scope):
    refused, joined = submit_at_once([invite(scope, Role.VIEWER)[1] for _ in range(2)], ["ada", "Ada"])
    assert (joined.status_code, "already exists" in refused.text) == (302, True)
    assert (User.objects.count(), scope.dataset.invitations.count()) == (2, 1)
