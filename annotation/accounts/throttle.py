"""Whom django-axes counts failed logins against.

Addresses are no use: behind a proxy everyone has the same, and a header that names another can be forged. So failures
count against the account. A browser that has logged in to it before has a count of its own, so that guessing at
someone's password does not lock them out.
"""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from annotation.accounts.models import User

COOKIE = "cognateweb_browser"
REMEMBERED_FOR = timedelta(days=365)


def counted_as(request: HttpRequest, credentials: Mapping[str, Any] | None) -> str:
    name = str((credentials or {}).get("username") or "")
    browser = request.get_signed_cookie(COOKIE, "", salt=name, max_age=REMEMBERED_FOR)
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
