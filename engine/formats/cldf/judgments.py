"""Reads a CLDF dataset's cognate judgments, and tells them from the rows that are none."""

import re
from dataclasses import dataclass, field

from engine.errors import InputError
from engine.formats.cells import parse_slice, split_list
from engine.formats.cldf.rendering import PROGRAM
from engine.formats.cldf.rows import extras, flags, lists, texts
from engine.formats.cldf.schema import CldfTable
from engine.formats.labels import PLACEHOLDERS
from engine.formats.reading import Options, Report
from engine.wordlist import Form, Judgment, Span, morpheme_spans

COUNTS_SEGMENTS = "segments, counted from 1"  # our own slice columns say so in `dc:format`
_BY_A_PERSON = re.compile(r"expert|manual|human|\bhand\b|linguist|author|editor|comparative|literature|source", re.I)
_BY_A_PROGRAM = re.compile(r"lexstat|ling(py|rex)|auto|machine|algorithm|infomap|dist|cluster|model|turchin", re.I)
_A_NAME = re.compile(r"[^\W\d_a-z][^\W\d_A-Z]*\.?([ ,.&-]+[^\W\d_]+\.?){1,8}")


@dataclass(slots=True)
class CognateRows:
    """What each row of the cognate table became, by its position."""

    judgments: dict[int, Judgment] = field(default_factory=dict)
    proposals: dict[int, Judgment] = field(default_factory=dict)
    repeats: dict[int, Judgment] = field(default_factory=dict)  # the earlier judgment that the row says again
    counts_morphemes: bool = False


def names_a_program(method: str) -> bool:
    if method.startswith(PROGRAM):
        return True
    if not method or _BY_A_PERSON.search(method):
        return False
    return bool(_BY_A_PROGRAM.search(method)) or not _A_NAME.fullmatch(method[:100])


def read_cognates(table: CldfTable, forms: dict[str, Form], options: Options, report: Report) -> CognateRows:
    for attribute in ("form", "cognate_set"):
        if table.rows and table.position(attribute) is None:
            raise InputError(f"{table.url} has no column for each row's {attribute.replace('_', ' ')}.")
    methods = texts(table, "method")
    programs = {method for method in set(methods) if names_a_program(method)}
    slices = lists(table, "span")
    form_ids = texts(table, "form")
    found = CognateRows(counts_morphemes=_counts_morphemes(table, slices, [forms.get(key) for key in form_ids]))
    if found.counts_morphemes:
        report.add("Segment_Slice was read as counting morphemes, not segments")
    columns = zip(
        form_ids,
        texts(table, "cognate_set"),
        flags(table, "doubt"),
        lists(table, "alignment"),
        texts(table, "note"),
        lists(table, "sources"),
        texts(table, "id"),
        methods,
        extras(table),
        strict=True,
    )
    seen: dict[tuple[str, str, Span], Judgment] = {}
    for position, (form_id, label, doubt, alignment, note, sources, key, method, extra) in enumerate(columns):
        place = f"row {table.numbers[position]}"
        if method in programs and not method.startswith(PROGRAM):
            report.add("Rows by these programs were kept for export, but are not judgments", method)
            continue
        if form_id not in forms:
            report.add(f"Rows of {table.url} whose word was not read are not judgments", place)
            continue
        if label in PLACEHOLDERS:
            report.add(f"Rows of {table.url} without a set are not judgments", place)
            continue
        span = _span(slices[position], forms[form_id], found.counts_morphemes) if slices[position] else ()
        if span is None:
            report.add(f"Slices in {table.url} that do not fit their word were dropped, and the judgments kept", place)
        judgment = Judgment(form_id, label, span or (), bool(doubt), alignment, note, sources, key, extra=extra)
        if method in programs and not options.accept_proposals:
            report.add("Sets that a program proposed were not taken as judgments", place)
            judgment.method = method
            found.proposals[position] = judgment
        elif (first := seen.setdefault((form_id, label, judgment.span), judgment)) is judgment:
            found.judgments[position] = judgment
        else:
            report.add(f"Rows of {table.url} that repeat a judgment were counted once", place)
            found.repeats[position] = first
    return found


def judgments_in_forms(table: CldfTable, position: int, forms: dict[int, Form]) -> list[Judgment]:
    """From a column of the form table, for a dataset without cognate rows."""
    cells, separator = table.values(position), table.separator(position, " ")
    return [
        Judgment(form.id, label)
        for row, form in forms.items()
        for label in dict.fromkeys(split_list(cells[row], separator))
        if label not in PLACEHOLDERS
    ]


def _counts_morphemes(table: CldfTable, slices: list[tuple[str, ...]], forms: list[Form | None]) -> bool:
    position = table.position("span")
    if position is None or table.columns[position].get("dc:format") == COUNTS_SEGMENTS:
        return False
    sliced = [(ranges, form) for ranges, form in zip(slices, forms, strict=True) if ranges and form and form.segments]
    fitting = sum(parse_slice(ranges, len(morpheme_spans(form.segments))) is not None for ranges, form in sliced)
    return fitting > 0.9 * len(sliced)


def _span(ranges: tuple[str, ...], form: Form, counts_morphemes: bool) -> Span | None:
    if not counts_morphemes:
        return parse_slice(ranges, len(form.segments))
    morphemes = morpheme_spans(form.segments)
    numbers = parse_slice(ranges, len(morphemes))
    return numbers and tuple(position for number in numbers for position in morphemes[number])
