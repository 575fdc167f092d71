"""The `cognateweb` command. Only the chosen subcommand's module is imported, so that start-up stays quick."""

import argparse
import sys
from importlib import import_module

from engine.errors import InputError

# Each names a module of `cognateweb.commands` that has `configure(parser)` and `run(args)`.
COMMANDS = {
    "serve": "start the site and its workers (the default)",
    "web": "start a team's site, without workers",
    "worker": "run jobs for a team's site",
    "user": "add an account, or make an API token or a reset link",
    "backup": "copy the whole site into one file, while it runs",
    "restore": "put a backup in place",
    "archive": "move a dataset, with its history, between sites",
    "detect": "propose cognate sets for a wordlist",
    "evaluate": "score methods against a wordlist's judgments",
    "inspect": "say what a file holds and what is wrong with it",
    "convert": "convert a wordlist to another format",
    "tree": "build a family tree",
}


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["serve", *words]
    parser = argparse.ArgumentParser(prog="cognateweb", description="Cognate sets and family trees from wordlists.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == words[0]:
            command = import_module(f"cognateweb.commands.{name}")
            command.configure(subparser)
    args = parser.parse_args(words)
    try:
        command.run(args)
    except (InputError, OSError) as error:
        print(f"cognateweb: {_explain(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _explain(error: InputError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename2 or error.filename}: {error.strerror}."
    return str(error)
