"""The judgments in one row of a long table, with the file's labels still standing for their sets."""

import re
from dataclasses import dataclass
from decimal import Decimal

from engine.errors import InputError
from engine.formats.cells import parse_flag, parse_slice, split_list
from engine.formats.labels import NO_SET
from engine.formats.reading import Report
from engine.wordlist import BOUNDARIES, Form, Judgment, morpheme_spans

# COGID and COGIDS count separately, so in a file with both a morpheme's label gets this prefix.
MORPHEME_PREFIX = "m"
_NUMBER = re.compile(r"([-−]?)(\d[\d\u00a0\u202f]{0,18}(?:\.00?|(?:\.\d{1,15})?E\+\d\d)?)(-?)")
_THOUSANDS = re.compile(r"-?[0-9]{1,3}(,[0-9]{3})+")
_FURTHER_SET = re.compile(r"(\S+)(?: \[([0-9: ]*)\])?(.*)", re.DOTALL)
_BEYOND_THE_LABEL = frozenset({"morpheme_sets", "more_sets", "alignment", "doubt", "proposed"})


@dataclass(frozen=True, slots=True)
class Label:
    name: str  # empty for no set
    loan: bool = False
    doubt: bool = False


def parse_label(text: str) -> Label:
    """`-3` is a loan in set 3, `3?` and `(3)` are in it with doubt, and `3.0` is how some programs save 3."""
    if text in NO_SET:
        return Label("")
    if text.isascii() and text.isdigit():
        return Label(text if text.strip("0") else "")
    is_bracketed = text.startswith("(") and text.endswith(")")
    name = (text[1:-1] if is_bracketed else text).strip("? ")
    number = _NUMBER.fullmatch(name)
    if number:
        name = str(int(Decimal(re.sub("[\u00a0\u202f]", "", number[2])))).lstrip("0")
    return Label(name, loan=bool(number and (number[1] or number[3])), doubt=is_bracketed or "?" in text)


def split_labels(cell: str) -> list[str]:
    if cell.isalnum() or not cell:
        return [cell]
    return [part.strip() for part in re.split(r"[,;]|\s/\s|(?<=[0-9?]) +(?=-?[0-9])", cell)]


def row_judgments(form: Form, cells: dict[str, str], prefix: str, place: str, report: Report) -> list[Judgment]:
    """Also marks the form as a loan where a label says so."""
    cell = cells.get("set", "")
    if cell.isascii() and (cell.isdigit() or not cell) and _BEYOND_THE_LABEL.isdisjoint(cells):  # as most rows are
        return [Judgment(form.id, cell)] if cell.strip("0") else []
    if "," in cell and _THOUSANDS.fullmatch(cell):
        raise InputError(
            f"The set label “{cell}” in {place} could be one number or several. "
            f"Write {cell.replace(',', '')} or {cell.replace(',', '; ')}."
        )
    if cell in NO_SET and len(cell) > 1:
        report.add(f"Words with the set label “{cell}” were left unjudged", place)
    if cell.startswith("("):
        report.add("A set label in brackets was read as doubtful. For a loan, write it with a minus", place)
    whole = [_judgment(form, label) for label in split_labels(cell)]
    partial = _morpheme_judgments(form, cells, prefix, place, report)
    whole[0].alignment = tuple(cells.get("word_alignment" if partial else "alignment", "").split())
    further = [_further_judgment(form, entry) for entry in split_list(cells.get("more_sets", ""))]
    judgments = [judgment for judgment in whole + partial + further if judgment.cognate_set]
    if doubt := cells.get("doubt"):
        _mark_doubt(judgments, doubt)
    if proposed := cells.get("proposed"):
        # A label that differs from the proposed one was put there by a person.
        method, _, labels = proposed.rpartition(":")
        for judgment in judgments:
            if judgment.cognate_set in labels.split():
                judgment.method = method
    if len(judgments) > 1:
        return list({(judgment.cognate_set, judgment.span): judgment for judgment in judgments}.values())
    return judgments


def _judgment(form: Form, text: str, prefix: str = "") -> Judgment:
    label = parse_label(text)
    form.loan = form.loan or label.loan
    return Judgment(form.id, label.name and prefix + label.name, doubt=label.doubt)


def _morpheme_judgments(form: Form, cells: dict[str, str], prefix: str, place: str, report: Report) -> list[Judgment]:
    labels = cells.get("morpheme_sets", "").replace(",", " ").split()
    judgments = [_judgment(form, label, prefix) for label in labels]
    if not any(judgment.cognate_set for judgment in judgments):
        return []
    spans = morpheme_spans(form.segments)
    if len(spans) != len(judgments):
        report.add("Where COGIDS has not one set a morpheme, the whole word was put in each of its sets", place)
        return judgments
    rows: list[list[str]] = [[]]
    for sound in cells.get("alignment", "").split():
        if sound in BOUNDARIES:
            rows.append([])
        else:
            rows[-1].append(sound)
    rows = [row for row in rows if row]
    for position, judgment in enumerate(judgments):
        judgment.span = spans[position]
        judgment.alignment = tuple(rows[position]) if len(rows) == len(spans) else ()
    return judgments


def _further_judgment(form: Form, entry: str) -> Judgment:
    """From a label, an optional slice and an optional alignment: `12 [1:3] k a - t`."""
    label, ranges, alignment = _FURTHER_SET.findall(entry)[0]
    judgment = _judgment(form, label)
    judgment.span = parse_slice(ranges.split(), len(form.segments)) or ()
    judgment.alignment = tuple(alignment.split())
    return judgment


def _mark_doubt(judgments: list[Judgment], cell: str) -> None:
    """The cell has one flag for the row or one for each set. Any remark in it counts as doubt."""
    flags = [parse_flag(word) for word in cell.split()]
    if len(flags) != len(judgments) or None in flags:
        flags = [parse_flag(cell) is not False] * len(judgments)
    for judgment, flag in zip(judgments, flags, strict=True):
        judgment.doubt = judgment.doubt or bool(flag)
