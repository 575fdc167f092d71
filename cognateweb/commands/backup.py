import argparse
from pathlib import Path

from cognateweb.site import add_data_option, explaining_outage, open_site


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a new file, such as monday.sqlite3")
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    open_site(args, migrate=False)
    from annotation.archive.backup import back_up

    with explaining_outage():
        back_up(args.file)
    print(f"Backed up the site to {args.file} ({args.file.stat().st_size / 1e6:,.1f} MB).")
