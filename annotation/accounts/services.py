import hashlib
import secrets
from typing import Any

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from annotation.accounts.models import Token, User
from annotation.accounts.turns import turn_to_add_account
from engine.errors import InputError


class ResetKeys(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return super()._make_hash_value(user, timestamp) + user.access_salt


@turn_to_add_account()
def add_user(name: str, password: str | None, *, admin: bool = False) -> User:
    user = User(username=name, is_superuser=admin)
    user.set_password(password)
    if User.objects.filter(username__iexact=name).exists():
        raise InputError(f"There is already an account named {name}.")
    try:
        user.full_clean()
        if password is not None:
            validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from error
    user.save()
    return user


def user_named(name: str) -> User:
    if user := User.objects.filter(username=name).first():
        return user
    raise InputError(f"There is no account named {name}.")


def first_account_key() -> str | None:
    """The secret that creates the first account. It is spent once anyone can log in with a password."""
    if User.objects.exclude(password__startswith="!").exists():
        return None
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]


def first_account_path() -> str | None:
    key = first_account_key()
    return key and reverse("first-account", args=[key])


def full_link(request: HttpRequest, path: str) -> str:
    """An address to hand to someone else."""
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)


def reset_path(user: User) -> str:
    """Of a link that sets a new password. It is spent by that, by a login, or after PASSWORD_RESET_TIMEOUT."""
    user_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password-new", args=[user_id, ResetKeys().make_token(user)])


def token_digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def create_token(user: User, name: str, *, read_only: bool = False) -> str:
    key = secrets.token_hex(24)
    Token.objects.create(user=user, name=name, digest=token_digest(key), read_only=read_only)
    return key
