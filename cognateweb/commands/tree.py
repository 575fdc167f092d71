import argparse
import signal
import sys
from dataclasses import fields
from pathlib import Path

from cognateweb.commands.outputs import check_outputs
from cognateweb.commands.reading import add_reading_options, reading_options
from engine.errors import InputError
from engine.formats import read
from engine.formats.drawing import Style
from engine.formats.long_export import distinct_names
from engine.trees.comparison import compare, read_reference, tree_text
from engine.trees.paragraph import methods_paragraph, rooting_sentence
from engine.trees.rooting import beside_outgroup, rooted, usable_outgroup
from engine.trees.selection import chosen_outgroup, select
from engine.trees.settings import CHOICES, MATRIX_METHODS, TreeSettings
from engine.trees.takeaway import FILES, File, Takeaway

HELP = {
    "method": "default: combined, which joins sound and cognate evidence",
    "characters": "what raxml and mrbayes read (default: cognates)",
    "sets": "default: both; for raxml and mrbayes, judged if any word is",
    "detector": "the method that proposes sets",
    "loans": "default: missing",
    "doubt": "default: keep",
    "morphemes": "default: each",
    "resamples": "of the concepts, for support (default: 100; for raxml none, as each is a whole search)",
    "starts": "RAxML's searches or MrBayes's runs (default: 2)",
    "generations": "of each MrBayes run (default: 200000)",
    "seed": "default: 0",
}
SUFFIXES = ", ".join(file.suffix for file in FILES.values())


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="IN", help="CLDF (zip or folder), TSV, CSV or XLSX")
    parser.add_argument("targets", type=Path, nargs="+", metavar="OUT.nwk", help=f"one or more of {SUFFIXES}")
    for name, text in HELP.items():
        if name in CHOICES:
            parser.add_argument(f"--{name}", choices=CHOICES[name], help=text)
        else:
            parser.add_argument(f"--{name}", type=int, metavar="N", help=text)
    parser.add_argument(
        "--sample-sets",
        action=argparse.BooleanOptionalAction,
        help="draw the proposed sets afresh for each resample (default: for the combined method)",
    )
    for option, name in (("--language", "languages"), ("--concept", "concepts")):
        parser.add_argument(option, dest=name, action="append", metavar="NAME", help="use only these; may be repeated")
    parser.add_argument("--outgroup", action="append", default=[], metavar="NAME", help="default: midpoint rooting")
    parser.add_argument("--reference", type=Path, metavar="TREE", help="print the quartet distance from this tree")
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    given = {field.name: getattr(args, field.name) for field in fields(TreeSettings)}
    if args.method == "raxml" and args.resamples is None and not args.sample_sets:
        given["resamples"] = 0  # here there are no workers to share them
    settings = TreeSettings.from_json({name: value for name, value in given.items() if value is not None})
    files = {target: _file_for(target, settings) for target in args.targets}
    check_outputs([args.source, *filter(None, [args.reference])], args.targets)
    reading = read(args.source, reading_options(args))
    _warn(reading.warnings)
    languages = select(reading.wordlist, settings).languages
    outgroup_ids = chosen_outgroup(select(reading.wordlist, TreeSettings()).languages, args.outgroup, settings)
    reference = args.reference and read_reference(tree_text(args.reference.read_bytes()), languages)[0]

    # Imported only now, so that --help and a bad file do not wait for numba.
    from engine.trees.infer import build_tree

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a program's folder is removed
    found = build_tree(reading.wordlist, settings, progress=_show_progress)
    _show_progress(None, "")
    outgroup = usable_outgroup([one.name for one in languages if one.id in outgroup_ids], found.evidence.names)
    tree = rooted(found.tree, outgroup) if outgroup else found.tree
    beside = beside_outgroup(tree, outgroup)
    paragraph = methods_paragraph(found.report, f"the file {args.source.name}", outgroup, beside)
    matrix = found.evidence.characters.with_concept_names(distinct_names(reading.wordlist.concepts))
    for target, file in files.items():
        target.write_bytes(file.content(Takeaway(tree, Style(), paragraph, matrix, found.distances)))

    _warn(found.report["notes"])
    if beside:
        _warn([rooting_sentence(outgroup, beside)])
    if found.report.get("converged") is False:
        _warn(["The MrBayes runs have not converged. Give more --generations."])
    print(f"Wrote {', '.join(map(str, files))}.\n\n{paragraph}", end="")
    if reference:
        print(f"\nGeneralised quartet distance from {args.reference}: {compare(tree, reference).distance:.3f}")


def _file_for(target: Path, settings: TreeSettings) -> File:
    """By the suffix. Programs know Newick by many, so any other means that."""
    name = target.name.lower()
    file = next((file for file in FILES.values() if name.endswith(file.suffix)), FILES["newick"])
    if file is FILES["newick"] and name.endswith((".nex", ".nexus")):
        raise InputError(f"{target}: say which NEXUS, by one of the suffixes {SUFFIXES}.")
    if file.needs == "distances" and settings.method in MATRIX_METHODS:
        raise InputError(f"{target}: {settings.method} uses no distances. The methods combined and nj-pmi do.")
    return file


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)


def _show_progress(done: float | None, message: str) -> None:
    if sys.stderr.isatty():
        print("\r\033[K" + ("" if done is None else f"{done:4.0%} {message}"), end="", file=sys.stderr, flush=True)
