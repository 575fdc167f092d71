"""Starting Django from a command."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager

from engine.errors import InputError


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", help="the site's data folder (default: COGNATEWEB_DATA, or your own)")


def open_site(args: argparse.Namespace, *, migrate: bool = True) -> None:
    if args.data:
        os.environ["COGNATEWEB_DATA"] = args.data  # child processes inherit it
    import django

    import cognateweb.celery  # noqa: F401  (chooses the settings, and the broker that jobs are sent to)

    django.setup()
    if migrate:
        from cognateweb import migrating

        with explaining_outage():
            migrating.migrate()


@contextmanager
def explaining_outage() -> Iterator[None]:
    from django.db import DatabaseError

    try:
        yield
    except DatabaseError as error:
        raise InputError(f"The database could not be read or written: {error}") from error


def announce(address: str) -> None:
    from django.conf import settings

    from annotation.accounts.services import first_account_path

    address = settings.SITE_URL or address
    print(f"cognateweb is running at {address}/ (Ctrl+C stops it)", flush=True)
    if path := first_account_path():
        print(f"Create the first account at {address}{path}", flush=True)
