"""Ending every way into an account but its password, since someone else may have had the account."""

import secrets

from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from annotation.accounts.models import User
from annotation.teams.models import Invitation


@transaction.atomic
def save_and_revoke(user: User, changed: str) -> str:
    """Saves one field, and ends the sessions, reset links, tokens and invitations. Returns a sentence that says so."""
    user.access_salt = secrets.token_hex(16)
    user.save(update_fields=[changed, "access_salt"])
    revoked = [f"the API token “{token.name}”" for token in user.tokens.order_by("pk")]
    user.tokens.all().delete()
    invitations, _ = Invitation.objects.filter(author=user, expires__gt=timezone.now()).delete()
    if invitations:
        revoked.append(f"{invitations} open invitation{pluralize(invitations)}")
    return f"Revoked: {', '.join(revoked)}." if revoked else ""
