"""Limits on what a stranger may try.

Failed logins count against the account, and against a client that tries many accounts. A browser that has logged in to
the account before has a count of its own, so that nobody's guessing locks it out.
"""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any

from axes.attempts import get_cool_off_threshold
from axes.handlers.database import AxesDatabaseHandler
from axes.models import AccessAttempt
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from rest_framework.throttling import SimpleRateThrottle

from annotation.accounts.models import User

COOKIE = "cognateweb_browser"
REMEMBERED_FOR = timedelta(days=365)
MOST_NAMES_TRIED = 20  # a whole campus may share an address
UNKNOWN_ADDRESS = "0.0.0.0"  # with None, two failures at once would get past axes's unique index


class LoginLimits(AxesDatabaseHandler):
    def is_locked(self, request: HttpRequest, credentials: dict[str, Any] | None = None) -> bool:
        if super().is_locked(request, credentials):
            return True
        address = client_address(request)
        if address == UNKNOWN_ADDRESS or _known_browser(request, _name(credentials)):
            return False
        failed = AccessAttempt.objects.filter(ip_address=address, attempt_time__gte=get_cool_off_threshold(request))
        return failed.values("username").distinct().count() >= MOST_NAMES_TRIED


class MailLimit(SimpleRateThrottle):
    """Each request for a reset link logs in to the mail server, whose owner would not put up with a flood."""

    rate = "30/hour"

    def get_cache_key(self, request: HttpRequest, view: object) -> str | None:
        address = client_address(request)
        return None if address == UNKNOWN_ADDRESS else f"mail-{address}"


def client_address(request: HttpRequest) -> str:
    """Of X-Forwarded-For, only the last entry is the proxy's. Its own address is everyone's, and so never counts."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
        if any(address in proxy for proxy in settings.PROXIES):
            address = ip_address(request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip())
    except ValueError:
        return UNKNOWN_ADDRESS
    if isinstance(address, IPv6Address):
        # One machine may take any address of its /64.
        address = address.ipv4_mapped or IPv6Network((int(address), 64), strict=False).network_address
    return str(address)


def counted_as(request: HttpRequest, credentials: Mapping[str, Any] | None) -> str:
    name = _name(credentials)
    browser = _known_browser(request, name)
    # No account's name has a space, and a name as typed cannot pass for a known browser without its secret.
    return f"{name} {browser}" if browser else name


def remember_browser(response: HttpResponseBase, user: User) -> None:
    response.set_signed_cookie(
        COOKIE,
        secrets.token_hex(12),
        salt=user.username,
        max_age=REMEMBERED_FOR,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _name(credentials: Mapping[str, Any] | None) -> str:
    return str((credentials or {}).get("username") or "")


def _known_browser(request: HttpRequest, name: str) -> str | None:
    return request.get_signed_cookie(COOKIE, None, salt=name, max_age=REMEMBERED_FOR)
