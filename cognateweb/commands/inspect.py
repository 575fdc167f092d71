import argparse
import sys
from pathlib import Path

import orjson

from cognateweb.commands.reading import add_reading_options, reading_options
from engine.formats import Reading, read
from engine.formats.columns import role_labels
from engine.formats.reading import LAYOUTS, some
from engine.formats.summary import all_warnings, counts, described_forms
from engine.sounds.unknown import unknown_sounds

COLUMNS_SHOWN = 30


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="CLDF (zip or folder), TSV, CSV or XLSX")
    parser.add_argument("--json", action="store_true", help="print every form, and the warnings, as JSON")
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    reading = read(args.file, reading_options(args))
    if args.json:
        content = {"forms": described_forms(reading.wordlist), "warnings": all_warnings(reading)}
        sys.stdout.buffer.write(orjson.dumps(content, option=orjson.OPT_APPEND_NEWLINE))
    else:
        sys.stdout.buffer.write("".join(f"{line}\n" for line in _account(reading)).encode())


def _account(reading: Reading) -> list[str]:
    table, wordlist = reading.table, reading.wordlist
    lines = [f"{reading.format}, {LAYOUTS[table.layout].lower()}" if table and table.layout else reading.format]
    lines += [f"{number:>9,} {what}" for what, number in counts(wordlist).items()]
    if table:
        labels = role_labels(table.layout)
        columns = list(enumerate(zip(table.header, table.roles, strict=True), 1))
        lines += ["", f"Columns (row {table.header_row})"]
        lines += [
            f"{at:>9} {name}: {labels.get(role, 'kept as it is')}" for at, (name, role) in columns[:COLUMNS_SHOWN]
        ]
        if len(columns) > COLUMNS_SHOWN:
            lines.append(f"{'':>9} and {len(columns) - COLUMNS_SHOWN:,} more")
    if unknown := unknown_sounds(wordlist.forms, wordlist.transcription):
        lines += ["", "Unknown sounds, with their number of words"]
        for each in unknown:
            words = some([form.text for form in each.forms])
            lines.append(f"{len(each.forms):>9,} {each.sound} ({each.description}): {words}")
    lines += ["", "Warnings", *(f"  - {warning}" for warning in reading.warnings)] if reading.warnings else []
    return lines
