"""Bringing the database up to this release."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from annotation.archive.backup import dated_backup
from annotation.archive.schema import is_new, pending_migrations

LOCK_NUMBER = 0x636F676E  # any number, as long as no other program on the database takes it
SECONDS_TO_WAIT = 3600


def migrate() -> None:
    if not pending_migrations(connection):
        return
    with _alone():
        if not pending_migrations(connection):
            return
        if connection.vendor == "sqlite" and not is_new(connection):
            print(f"Upgrading the database. It is kept as it was in {dated_backup('upgrade')}", file=sys.stderr)
        call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _alone() -> Iterator[None]:
    """Django takes no lock, and two commands may well start together."""
    if connection.vendor == "sqlite":
        # An empty database makes a file lock that works on every system, and ends with its process.
        with closing(sqlite3.connect(settings.DATA_FOLDER / "upgrade.lock", timeout=SECONDS_TO_WAIT)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [LOCK_NUMBER])
        try:
            yield
        finally:
            connection.close()
