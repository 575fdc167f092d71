from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client

from tests.site import PASSWORD

pytestmark = pytest.mark.django_db

HTTPS = {"COGNATEWEB_URL": "https://cognates.example"}
GUESSER, COLLEAGUE = "198.51.100.7", "198.51.100.8"


def browser(forwarded=None, peer="127.0.0.1"):
    headers = {"Host": "localhost", "X-Forwarded-Proto": "https"} | (
        {"X-Forwarded-For": forwarded} if forwarded else {}
    )
    return Client(headers=headers, REMOTE_ADDR=peer)


def log_in(client, name="owner", password=PASSWORD):
    return client.post("/login/", {"username": name, "password": password}).status_code


def guess(client_for, numbers=range(21)):
    """One password, on many accounts."""
    return [log_in(client_for(number), f"name{number}", "guess") for number in numbers]


def test_browsers_are_told_to_insist_on_tls_for_this_host_only(configure):
    configure(**HTTPS)
    assert browser().get("/login/")["Strict-Transport-Security"] == "max-age=31536000"


@pytest.mark.parametrize(
    ("variables", "guesser", "colleague"),
    [
        pytest.param(HTTPS, lambda n: browser(GUESSER), lambda: browser(COLLEAGUE), id="a proxy that sets the header"),
        pytest.param(
            HTTPS,
            lambda n: browser(f"192.0.2.{n}, {COLLEAGUE}, {GUESSER}", peer="172.18.0.1"),
            lambda: browser(COLLEAGUE, peer="172.18.0.1"),
            id="a proxy that appends to a forged header, outside Docker's network",
        ),
        pytest.param(
            HTTPS | {"COGNATEWEB_PROXIES": "203.0.113.1, 203.0.113.8/29"},
            lambda n: browser(GUESSER, peer="203.0.113.9"),
            lambda: browser(COLLEAGUE, peer="203.0.113.9"),
            id="a proxy with a public address",
        ),
        pytest.param(
            HTTPS,
            lambda n: browser(f"192.0.2.{n}", peer=GUESSER),
            lambda: browser(COLLEAGUE),
            id="a forged header, past the proxy",
        ),
        pytest.param(
            {"COGNATEWEB_URL": "http://cognates.example"},
            lambda n: browser(f"192.0.2.{n}", peer="192.168.0.7"),
            lambda: browser(peer="192.168.0.8"),
            id="a forged header, and no proxy",
        ),
        pytest.param(
            HTTPS,
            lambda n: browser(f"2001:db8:0:1::{n}"),
            lambda: browser("2001:db8:0:2::1"),
            id="the many addresses of one IPv6 network",
        ),
        pytest.param(
            HTTPS, lambda n: browser(f"::ffff:{GUESSER}"), lambda: browser(f"::ffff:{COLLEAGUE}"), id="IPv4 in IPv6"
        ),
    ],
)
def test_a_client_that_tries_many_accounts_is_locked_out_alone(user, configure, variables, guesser, colleague):
    configure(**variables)
    assert guess(guesser) == [200] * 20 + [429]
    assert log_in(guesser(99)) == 429, "the right password is not told from a wrong one"
    assert log_in(colleague()) == 302


def test_the_lock_spares_a_known_browser_is_not_lifted_by_its_login_and_ends(user, configure):
    configure(**HTTPS)
    known = browser(GUESSER)
    log_in(known)
    guess(lambda n: known, range(20))
    assert log_in(known) == 302
    assert guess(lambda n: known, [20]) == [429]
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert log_in(browser(GUESSER)) == 302


def test_a_class_at_one_address_may_all_mistype_their_passwords(django_user_model):
    for number in range(21):
        django_user_model.objects.create_user(name := f"student{number}", password=PASSWORD)
        assert [log_in(Client(), name, password) for password in ("mistyped", PASSWORD)] == [200, 302]


@pytest.mark.parametrize("forwarded", [None, "unknown"])
def test_a_proxy_that_names_no_client_is_not_locked_out_with_everyone_behind_it(user, configure, forwarded):
    configure(**HTTPS)
    guess(lambda n: browser(forwarded))
    assert log_in(browser(forwarded)) == 302
