import argparse
import sys
from getpass import getpass

from cognateweb.site import add_data_option, open_site
from engine.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser("add", help="add an account")
    add.add_argument("--no-password", action="store_true", help="for a script, which uses a token")
    add.add_argument("--admin", action="store_true", help="may manage accounts")
    token = actions.add_parser("token", help="print a new API token")
    token.add_argument("--read-only", action="store_true")
    reset = actions.add_parser("reset", help="print a link that sets a new password")
    for action in (add, token, reset):
        action.add_argument("name", metavar="NAME")
        add_data_option(action)


def run(args: argparse.Namespace) -> None:
    open_site(args)
    from django.conf import settings

    from annotation.accounts import services

    if args.action == "add":
        services.add_user(args.name, None if args.no_password else ask_password(), admin=args.admin)
        print(f"Added {args.name}.")
        return
    user = services.user_named(args.name)
    if not user.is_active:
        raise InputError(f"The account {user} is disabled. An admin can enable it under Accounts.")
    if args.action == "reset":
        print((settings.SITE_URL or "http://127.0.0.1:8000") + services.reset_path(user))
    else:
        print(services.create_token(user, "command line", read_only=args.read_only))


def ask_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass()
    if password != getpass("Again: "):
        raise InputError("The two passwords differ.")
    return password
