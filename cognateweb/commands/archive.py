import argparse
from pathlib import Path

from cognateweb.site import add_data_option, explaining_outage, open_site
from engine.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    export = actions.add_parser("export", help="write a dataset's archive")
    export.add_argument("dataset", type=int, metavar="DATASET", help="the number in its address, /datasets/N/")
    export.add_argument("file", type=Path, metavar="FILE.zip")
    add = actions.add_parser("import", help="add an archive to the site, as a new dataset")
    add.add_argument("file", type=Path, metavar="FILE.zip")
    add.add_argument("--owner", required=True, metavar="NAME", help="the account that will own it")
    add.add_argument(
        "--person",
        action="append",
        default=[],
        metavar="THERE=HERE",
        help="credit the work of someone in the archive to an account of this site",
    )
    for action in (export, add):
        add_data_option(action)


def run(args: argparse.Namespace) -> None:
    open_site(args)
    with explaining_outage():
        (export if args.action == "export" else add)(args)


def export(args: argparse.Namespace) -> None:
    from annotation.archive.packing import pack_dataset
    from annotation.wordlists.models import Dataset

    dataset = Dataset.objects.filter(pk=args.dataset, deleted=None).first()
    if dataset is None:
        raise InputError(f"There is no dataset {args.dataset}.")
    content = pack_dataset(dataset)
    with args.file.open("xb") as file:
        file.write(content)
    print(f"Wrote {dataset.name} to {args.file}.")


def add(args: argparse.Namespace) -> None:
    from annotation.accounts.services import user_named
    from annotation.archive.services import import_archive

    people = {}
    for pair in args.person:
        there, _, here = pair.partition("=")
        people[there] = user_named(here or there)
    scope = import_archive(user_named(args.owner), args.file.read_bytes(), people)
    print(f"Added {scope.dataset.name} at {scope.dataset.get_absolute_url()}")
