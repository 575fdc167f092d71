"""Mailing reset links. Whether an address has an account shows in the outcome as little as SMTP allows."""

import logging
from datetime import timedelta
from smtplib import SMTPResponseException
from typing import Any, cast

from django.conf import settings
from django.contrib.auth.forms import PasswordResetForm
from django.core.mail import get_connection, send_mail
from django.core.mail.backends import smtp
from django.core.mail.backends.base import BaseEmailBackend
from django.core.mail.message import sanitize_address
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import timezone

from annotation.accounts.models import User
from annotation.accounts.services import full_link, reset_path

INTERVAL = timedelta(minutes=5)  # so that nobody can flood someone's mailbox

log = logging.getLogger(__name__)


class RehearsingBackend(smtp.EmailBackend):
    """On connecting, asks whether a mail to the recipient would be taken, so that a refusal needs no mail to show."""

    def __init__(self, recipient: str, **options: Any) -> None:
        super().__init__(**options)
        self.recipient = recipient

    def open(self) -> bool | None:
        if (is_new := super().open()) and (server := self.connection):
            server.ehlo_or_helo_if_needed()
            for command, address in ((server.mail, settings.DEFAULT_FROM_EMAIL), (server.rcpt, self.recipient)):
                code, reply = command(sanitize_address(address, settings.DEFAULT_CHARSET))
                if code // 100 != 2:
                    raise SMTPResponseException(code, reply)
            server.rset()
        return is_new


def mail_reset_links(request: HttpRequest, address: str) -> bool:
    """False if the mail server failed, which is asked for an unknown address too."""
    try:
        with get_connection(recipient=address) as connection:
            for user in PasswordResetForm().get_users(address):
                _mail(request, cast(User, user), connection)
    except (OSError, ValueError):  # the second is for a sender or a password that cannot be encoded
        log.exception("A reset link could not be mailed.")
        return False
    return True


def _mail(request: HttpRequest, user: User, connection: BaseEmailBackend) -> None:
    """The turn is taken first, or two requests at once would both send."""
    now, account = timezone.now(), User.objects.filter(pk=user.pk)
    if account.exclude(reset_mailed__gt=now - INTERVAL).update(reset_mailed=now):
        text = render_to_string("accounts/reset_mail.txt", {"user": user, "link": full_link(request, reset_path(user))})
        try:
            send_mail("A new password for cognateweb", text, None, [user.email], connection=connection)
        except Exception:
            account.update(reset_mailed=None)
            raise
