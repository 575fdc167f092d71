"""Accounts are made one at a time. No index sees a second first account, or a name that differs only in case."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from typing import Any

from django.db import connection, transaction
from django.http import HttpRequest, HttpResponseBase

from annotation.access.rules import View

LOCK_NUMBER = 0x75736572  # any number, as long as no other program on the database takes it


@contextmanager
def turn_to_add_account() -> Iterator[None]:
    """What is checked in this block still holds when the account is saved in it."""
    with transaction.atomic():
        if connection.vendor == "postgresql":  # on SQLite, every transaction has its turn
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [LOCK_NUMBER])
        yield


def adds_account(view: View) -> View:
    @wraps(view)
    def in_turn(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        with turn_to_add_account() if request.method == "POST" else nullcontext():
            return view(request, **arguments)

    return in_turn
