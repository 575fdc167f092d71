"""The options of every command that reads a wordlist."""

import argparse
from typing import get_args

from engine.errors import InputError
from engine.formats import Options
from engine.formats.columns import ROLES, WIDE_ROLES
from engine.formats.reading import LabelScope, Layout
from engine.wordlist import Transcription


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading", "Corrections, for when the file is not understood as it is.")
    group.add_argument("--layout", choices=get_args(Layout), help="a word a row, or which way a wide table runs")
    group.add_argument("--header-row", type=int, metavar="N", help="the row that names the columns")
    group.add_argument(
        "--column", action="append", default=[], metavar="N=ROLE", help="what column N holds, such as 2=concept"
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument("--labels", choices=get_args(LabelScope), help="how far a cognate set's label holds")
    group.add_argument(
        "--transcription", choices=get_args(Transcription), help="default: ipa, unless the words are plainly ASJP code"
    )
    group.add_argument("--accept-proposals", action="store_true", help="take the file's proposals as judgments")


def reading_options(args: argparse.Namespace) -> Options:
    return Options(
        layout=args.layout,
        header_row=args.header_row,
        columns=dict(map(_column, args.column)),
        labels=args.labels,
        transcription=args.transcription,
        sheet=args.sheet,
        accept_proposals=args.accept_proposals,
    )


def _column(choice: str) -> tuple[int, str]:
    number, _, role = choice.partition("=")
    roles = [*ROLES | WIDE_ROLES, "none"]
    if not number.isdecimal() or role not in roles:
        raise InputError(f"--column {choice}: give a column's number and a role from {', '.join(roles)}.")
    return int(number) - 1, "" if role == "none" else role
