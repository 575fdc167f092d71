import argparse
import gc
import sys
from pathlib import Path

from cognateweb.commands.methods import add_method_options
from cognateweb.commands.outputs import check_outputs
from cognateweb.commands.reading import add_reading_options, reading_options
from engine.cognates.proposals import with_proposals, without_sets
from engine.cognates.registry import resolve_names
from engine.cognates.settings import Settings
from engine.formats import format_of, read, write


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="IN", help="CLDF (zip or folder), TSV, CSV or XLSX")
    parser.add_argument("target", type=Path, metavar="OUT.tsv", help="the input's rows, with COGID filled")
    parser.add_argument("--pairs", type=Path, metavar="PAIRS.tsv", help="list every pair with its probability")
    parser.add_argument("--ignore-judgments", action="store_true", help="propose sets for judged words too")
    add_method_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    # Nearly all that this command makes lives until it ends: looking for garbage would take a sixth of its time.
    gc.disable()
    try:
        _detect_file(args)
    finally:
        gc.freeze()
        gc.enable()


def _detect_file(args: argparse.Namespace) -> None:
    settings = resolve_names(Settings(args.method, args.partition, args.threshold, args.morphemes, seed=args.seed))
    format_of(args.target)
    check_outputs([args.source], [args.target, *filter(None, [args.pairs])])
    reading = read(args.source, reading_options(args))
    for warning in reading.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    wordlist = without_sets(reading.wordlist) if args.ignore_judgments else reading.wordlist

    # Imported only now, so that --help and a bad file do not wait for numba.
    from engine.cognates.detect import detect
    from engine.cognates.pair_table import pair_table

    detection = detect(wordlist, settings)
    filled = with_proposals(wordlist, detection)
    write(filled, args.target, like=None if args.ignore_judgments else reading)
    if args.pairs:
        with args.pairs.open("w", encoding="utf-8", newline="") as out:
            out.writelines(pair_table(detection))

    if detection.report.get("converged") is False:
        print("warning: the MCMC chains do not agree, so the probabilities are rough.", file=sys.stderr)
    used, unit = detection.settings, "morphemes" if settings.morphemes else "words"
    print(
        f"Wrote {args.target}: {len(filled.proposals):,} {unit} proposed, {len(filled.judgments):,} judgments kept "
        f"({used.method}, {used.partition}, threshold {used.threshold:g})."
    )
