import hashlib
import secrets

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.crypto import salted_hmac

from annotation.accounts.models import Token, User
from engine.errors import InputError


def add_user(name: str, password: str | None, *, admin: bool = False) -> User:
    user = User(username=name, is_superuser=admin)
    user.set_password(password)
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


def token_digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def create_token(user: User, name: str, *, read_only: bool = False) -> str:
    key = secrets.token_hex(24)
    Token.objects.create(user=user, name=name, digest=token_digest(key), read_only=read_only)
    return key
