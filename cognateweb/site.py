"""Starting Django from a command."""

import argparse
import os


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", help="the site's data folder (default: COGNATEWEB_DATA, or your own)")


def open_site(args: argparse.Namespace, *, migrate: bool = True) -> None:
    if args.data:
        os.environ["COGNATEWEB_DATA"] = args.data  # child processes inherit it
    import django
    from django.core.management import call_command

    import cognateweb.celery  # noqa: F401  (chooses the settings, and the broker that jobs are sent to)

    django.setup()
    if migrate:
        call_command("migrate", verbosity=0)
