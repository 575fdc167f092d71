import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client

from annotation.accounts.models import User
from annotation.accounts.services import add_user, reset_path
from cognateweb.cli import main
from tests.site import PASSWORD, make_user

NEW_PASSWORD = "another test password"


def log_in(client, password=PASSWORD, name="owner", **headers):
    return client.post("/login/", {"username": name, "password": password}, **headers).status_code


def guess_until_locked(client):
    """As if from behind a proxy, claiming another address each time."""
    statuses = [log_in(client, "guess", HTTP_X_FORWARDED_FOR=f"192.0.2.{n}") for n in range(10)]
    assert statuses == [200] * 9 + [429]


def set_password(client, link):
    form = client.get(link, follow=True)
    fields = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    return client.post(form.request["PATH_INFO"], fields).status_code == 302


def secret_on(response):
    return re.search(r'id="secret" value="([^"]+)"', response.text)[1]


def test_guessing_locks_one_account_for_a_while_and_no_other(user, client):
    make_user("colleague")
    guess_until_locked(client)
    assert log_in(Client()) == 429
    assert log_in(Client(), name="colleague") == 302
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert log_in(client) == 302


def test_guessing_does_not_lock_out_a_browser_that_has_logged_in_before(user, client):
    log_in(client)
    client.post("/logout/")
    guess_until_locked(Client())
    assert log_in(client) == 302
    assert log_in(Client()) == 429


def test_a_known_browser_is_throttled_too_and_known_for_one_account_only(user, client):
    make_user("colleague")
    log_in(client, name="colleague")
    guess_until_locked(client)
    assert log_in(Client()) == 429
    assert [log_in(client, "guess", "colleague") for _ in range(10)][-1] == 429


def test_a_reset_link_works_once_and_despite_a_lock(user, client):
    link = reset_path(user)
    guess_until_locked(client)
    assert set_password(client, link)
    assert client.get("/account/").status_code == 200
    assert not set_password(Client(), link)
    assert log_in(client, NEW_PASSWORD) == 302


def test_without_a_mail_server_the_command_prints_a_reset_link(user, client, capsys, monkeypatch):
    assert "cognateweb user reset" in client.get("/password/").text
    monkeypatch.setattr("cognateweb.commands.user.open_site", lambda args: None)
    main(["user", "reset", "owner"])
    assert set_password(client, capsys.readouterr().out.strip().removeprefix("http://127.0.0.1:8000"))


def test_with_a_mail_server_one_link_is_mailed_however_often_it_is_asked_for(user, client, settings, mailoutbox):
    settings.EMAIL_HOST, settings.SITE_URL = "mail.invalid", "https://cognates.invalid"
    User.objects.update(email="owner@example.org")
    for address in ("Owner@example.org", "owner@example.org", "unknown@example.org"):
        assert client.post("/password/", {"email": address}).url == "/login/"
    (mail,) = mailoutbox
    assert set_password(client, re.search(r"https://cognates\.invalid(\S+)", mail.body)[1])


def test_an_admin_adds_resets_and_disables_accounts(db, client):
    client.force_login(add_user("admin", PASSWORD, admin=True))
    students = Client()
    assert set_password(students, secret_on(client.post("/accounts/", {"username": "student"})))
    assert "already an account" in client.post("/accounts/", {"username": "Student"}).text
    student = User.objects.get(username="student")
    link = secret_on(client.post(f"/accounts/{student.pk}/reset/"))
    client.post(f"/accounts/{student.pk}/active/")
    assert students.get("/account/").status_code == 302
    assert not set_password(Client(), link)


def test_a_new_password_logs_the_other_browsers_out(user, signed_in):
    other = Client()
    other.force_login(user)
    fields = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    signed_in.post("/account/password/", fields)
    assert [client.get("/account/").status_code for client in (signed_in, other)] == [200, 302]


@pytest.mark.parametrize(("password", "stored"), [(PASSWORD, "new@example.org"), ("wrong", "")])
def test_a_new_email_address_takes_the_password(user, signed_in, password, stored):
    signed_in.post("/account/email/", {"email": "new@example.org", "current_password": password})
    assert User.objects.get().email == stored


def test_a_token_is_shown_once_and_works_until_it_is_revoked(scope, signed_in):
    key = secret_on(signed_in.post("/account/", {"name": "Nightly", "read_only": "on"}))
    assert key not in signed_in.get("/account/").text
    script = Client(headers={"Authorization": f"Token {key}"})
    assert script.get("/api/v1/datasets/").status_code == 200
    assert script.delete(f"/api/v1/datasets/{scope.dataset.pk}/").status_code == 403
    signed_in.post(f"/account/tokens/{scope.user.tokens.get().pk}/revoke/")
    assert script.get("/api/v1/datasets/").status_code == 401
