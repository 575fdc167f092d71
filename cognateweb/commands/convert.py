import argparse
import sys
from pathlib import Path

from cognateweb.commands.outputs import check_outputs
from cognateweb.commands.reading import add_reading_options, reading_options
from engine.formats import FORMATS, format_of, read, to_bytes

# The matrices of cognate sets for tree programs, by the end of a file's name.
MATRICES = {
    ".mrbayes.nex": "mrbayes",
    ".beast.nex": "beast",
    ".nex": "splitstree",
    ".phy": "phylip",
    ".labels.txt": "labels",
}


def configure(parser: argparse.ArgumentParser) -> None:
    endings = ", ".join([*(f"{each.suffix} ({each.label})" for each in FORMATS.values()), *MATRICES])
    parser.add_argument("source", type=Path, metavar="IN", help="CLDF (zip or folder), TSV, CSV or XLSX")
    parser.add_argument("target", type=Path, metavar="OUT", help=f"its ending gives the format: {endings}")
    parser.add_argument("--to", choices=[*FORMATS, *MATRICES.values()], help="the format, whatever the ending")
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    matrix = next((name for ending, name in MATRICES.items() if args.target.name.lower().endswith(ending)), None)
    format_name = args.to or matrix or format_of(args.target)
    check_outputs([args.source], [args.target])
    reading = read(args.source, reading_options(args))
    args.target.write_bytes(to_bytes(reading.wordlist, format_name))
    for warning in reading.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    print(f"Wrote {args.target}, from {len(reading.wordlist.forms):,} words.")
