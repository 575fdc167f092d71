import argparse
from pathlib import Path

from cognateweb.site import add_data_option, explaining_outage, open_site


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="made by `cognateweb backup`")
    parser.add_argument("--replace", action="store_true", help="replace all that the site holds, after backing it up")
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    open_site(args)
    from annotation.archive.backup import restore

    with explaining_outage():
        replaced = restore(args.file, replace=args.replace)
    print(f"Restored {args.file}.")
    if replaced:
        print(f"What the site held before is in {replaced}")
