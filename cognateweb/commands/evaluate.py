import argparse
import json
import sys
from dataclasses import asdict
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from cognateweb.commands.methods import add_method_options
from cognateweb.commands.reading import add_reading_options, reading_options
from engine.cognates.judged import gold_sets
from engine.cognates.registry import resolve_names
from engine.cognates.settings import Settings
from engine.errors import InputError
from engine.formats import read
from engine.formats.packed import is_dataset
from engine.wordlist import Wordlist

Row = dict[str, Any]

WORDLIST_SUFFIXES = (".tsv", ".csv", ".qlc", ".xlsx", ".zip")
# Each figure's heading and decimals.
FIGURES = {
    "precision": ("precision", 3),
    "recall": ("recall", 3),
    "f": ("F", 3),
    "adjusted_rand": ("adj. Rand", 3),
    "corrections": ("corrections", 1),
    "average_precision": ("avg. precision", 3),
    "calibration_error": ("calibration", 3),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The judgments are hidden from each run. Corrections are for every 100 words."
    parser.add_argument("sources", nargs="+", type=Path, metavar="IN", help="judged wordlists, or a folder of them")
    parser.add_argument("--curve", action="store_true", help="also give F at each threshold")
    parser.add_argument("--json", action="store_true", help="print everything, with the concepts that differ, as JSON")
    add_method_options(parser, several=True)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    choices = dict.fromkeys(
        resolve_names(Settings(method, partition, args.threshold, args.morphemes, use_judgments=False, seed=args.seed))
        for method, partition in product(args.method or [None], args.partition or [None])
    )
    paths = [path for source in args.sources for path in _wordlists_in(source)]
    rows: list[Row] = []
    for path in paths:
        try:
            wordlist = read(path, reading_options(args)).wordlist
            rows += [_evaluate(wordlist, path.name, settings, args.curve) for settings in choices]
        except InputError as error:
            if len(paths) == 1:
                raise
            print(f"warning: skipped {error}", file=sys.stderr)
    if not rows:
        raise InputError("There is no wordlist with judgments to score against.")
    print(json.dumps(rows, ensure_ascii=False, indent=1) if args.json else _report(rows, args.curve))


def _wordlists_in(source: Path) -> list[Path]:
    if not source.is_dir() or is_dataset(source):
        return [source]
    found = (path for path in source.iterdir() if not path.name.startswith("."))
    return sorted(path for path in found if path.suffix.lower() in WORDLIST_SUFFIXES)


def _evaluate(wordlist: Wordlist, name: str, settings: Settings, with_curve: bool) -> Row:
    from engine.cognates.comparison import compare, threshold_curve
    from engine.cognates.detect import detect

    gold = gold_sets(wordlist, settings.morphemes)
    detection = detect(wordlist, settings) if gold else None
    if detection is None or (comparison := compare(detection, gold)) is None:
        raise InputError(f"{name}: it has no judgments of {'morphemes' if settings.morphemes else 'words'}.")
    figures, used = asdict(comparison), detection.settings
    row: Row = {"list": name, "method": used.method, "partition": used.partition, "threshold": used.threshold}
    row |= figures.pop("scores") | figures | {"report": detection.report}
    if with_curve:
        row["curve"] = {threshold: scores.f for threshold, scores in threshold_curve(detection, gold).items()}
    return row


def _report(rows: list[Row], with_curve: bool) -> str:
    if len({row["list"] for row in rows}) > 1:
        rows = rows + _means(rows)
    names = [[row["list"], f"{row['method']}-{row['partition']}"] for row in rows]
    table = [["list", "method", "threshold", "words", *(heading for heading, _ in FIGURES.values())]]
    for name, row in zip(names, rows, strict=True):
        figures = ["" if row[key] is None else f"{row[key]:.{decimals}f}" for key, (_, decimals) in FIGURES.items()]
        table.append([*name, f"{row['threshold']:g}", f"{row['words']:,}", *figures])
    if not with_curve:
        return _lined_up(table)
    curves = [["F at threshold", "", *(f"{threshold:.2f}" for threshold in rows[0]["curve"])]]
    curves += [[*name, *(f"{f:.3f}" for f in row["curve"].values())] for name, row in zip(names, rows, strict=True)]
    return f"{_lined_up(table)}\n\n{_lined_up(curves)}"


def _means(rows: list[Row]) -> list[Row]:
    """A row for each method, in which every list counts alike."""
    by_method: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        by_method.setdefault((row["method"], row["partition"]), []).append(row)
    means = []
    for own in by_method.values():
        mean = own[0] | {"list": "mean", "words": sum(row["words"] for row in own)}
        for key in FIGURES:
            known = [row[key] for row in own if row[key] is not None]
            mean[key] = fmean(known) if known else None
        mean["curve"] = {step: fmean(row["curve"][step] for row in own) for step in own[0].get("curve", ())}
        means.append(mean)
    return means


def _lined_up(table: list[list[str]]) -> str:
    """Two columns of names, then numbers."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join(
        "  ".join(cell.ljust(widths[at]) if at < 2 else cell.rjust(widths[at]) for at, cell in enumerate(row))
        for row in table
    )
