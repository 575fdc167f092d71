"""A backup is a SQLite database, whichever kind the site runs on. So an old one upgrades as any database does."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import connection, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLite
from django.utils import timezone

from annotation.accounts.models import User
from annotation.archive.schema import is_new, pending_migrations, upgrade
from annotation.jobs.models import Job, State
from annotation.wordlists.bulk import json_text
from annotation.wordlists.models import Dataset
from annotation.wordlists.steady import steady_reading
from engine.errors import InputError

ROWS_AT_ONCE = 1000
BLOBS_AT_ONCE = 10  # one may be a whole upload


def back_up(path: Path) -> None:
    """One moment of the whole site, which goes on meanwhile. The file appears only when it is complete."""
    if path.exists():
        raise InputError(f"{path} exists already. Choose another name.")
    if is_new(connection):
        raise InputError("There is no site here to back up. Name its folder with --data, or set DATABASE_URL.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)  # it holds password hashes, and everyone's datasets
        if connection.vendor == "sqlite":
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(draft)])
        else:
            _copy_into_sqlite(draft)
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.rename(path)


def dated_backup(occasion: str) -> Path:
    folder = settings.DATA_FOLDER / "backups"
    folder.mkdir(exist_ok=True)
    path = folder / f"before-{occasion}-{timezone.now():%Y-%m-%d-%H%M%S-%f}.sqlite3"
    back_up(path)
    return path


def restore(path: Path, *, replace: bool = False) -> Path | None:
    """Put the backup in place of all that the site holds, in one transaction. Returns a backup of what it held."""
    occupied = User.objects.exists()
    if occupied and not replace:
        raise InputError("This site has accounts already. To put the backup in place of all it holds, add --replace.")
    with tempfile.TemporaryDirectory(dir=settings.DATA_FOLDER) as folder:
        copy = Path(shutil.copyfile(path, Path(folder, "backup")))
        _check(copy, path.name)
        with _opened(copy) as backup:
            upgrade(backup)
            replaced = dated_backup("restore") if occupied else None
            with transaction.atomic():
                connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), _table_names()))
                _copy_rows(backup, connections["default"])
                _advance_sequences()
                Job.objects.filter(state=State.RUNNING).update(state=State.QUEUED)
                Dataset.objects.update(restored=timezone.now())
    return replaced


def _check(copy: Path, name: str) -> None:
    try:
        with closing(sqlite3.connect(copy)) as database:
            ours = database.execute("SELECT 1 FROM django_migrations WHERE app = 'wordlists'").fetchone()
            whole = database.execute("PRAGMA quick_check").fetchone() == ("ok",)
    except sqlite3.DatabaseError:
        ours = whole = False
    if not (ours and whole):
        raise InputError(f"{name} is not a backup of cognateweb, or is damaged. Nothing was changed.")


def _copy_into_sqlite(path: Path) -> None:
    if pending_migrations(connection):
        raise InputError("The database is from an earlier cognateweb. Back it up with that release, or with pg_dump.")
    with _opened(path) as backup:
        upgrade(backup)
        with steady_reading(), transaction.atomic(backup.alias):
            _copy_rows(connections["default"], backup)


@contextmanager
def _opened(path: Path) -> Iterator[BaseDatabaseWrapper]:
    options = {"NAME": path, "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}
    alias = str(path)
    database = connections[alias] = SQLite(connection.settings_dict | options, alias)
    try:
        yield database
    finally:
        database.close()
        del connections[alias]


def _tables() -> list[type[models.Model]]:
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


def _table_names() -> list[str]:
    return [model._meta.db_table for model in _tables()]


def _copy_rows(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """In any order, as both databases check references only at the commit. People log in anew."""
    for model in _tables():
        if model is not Session:
            _copy_table(model, source, target)


def _copy_table(model: type[models.Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    fields = model._meta.concrete_fields
    columns = [json_text(f.attname) if isinstance(f, models.JSONField) else f.attname for f in fields]
    # Numbers and text need no converting, and are nearly all there is.
    plain = (models.JSONField, models.TextField, models.CharField, models.IntegerField, models.BooleanField)
    converted = [(place, field) for place, field in enumerate(fields) if not isinstance(field, plain)]
    size = BLOBS_AT_ONCE if any(isinstance(field, models.BinaryField) for field in fields) else ROWS_AT_ONCE
    rows = model._base_manager.using(source.alias).order_by("pk").values_list(*columns).iterator(size)
    quote = target.ops.quote_name
    names, marks = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    with target.cursor() as cursor:
        while batch := [list(row) for row in islice(rows, size)]:
            for row in batch:
                for place, field in converted:
                    row[place] = field.get_db_prep_save(row[place], target)
            cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({marks})", batch)


def _advance_sequences() -> None:
    """Never back, or a page left open or a job still running could take a new row for the one it knew.

    SQLite does this by itself.
    """
    if connection.vendor == "sqlite":
        return
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        for model in _tables():
            if isinstance(key := model._meta.pk, models.AutoField):
                table = quote(model._meta.db_table)
                cursor.execute(
                    f"SELECT setval(name, greatest(nextval(name), (SELECT max({quote(str(key.column))}) FROM {table})))"
                    " FROM pg_get_serial_sequence(%s, %s) AS name",
                    [table, key.column],
                )
