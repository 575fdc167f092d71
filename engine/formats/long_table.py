"""Reads a table with a word a row: LingPy's, EDICTOR's or a spreadsheet's."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from engine.errors import InputError
from engine.formats import limits
from engine.formats.cells import MISSING_WORDS, unused
from engine.formats.columns import plain
from engine.formats.entries import build_reading
from engine.formats.reading import TAB_SEPARATED, Entry, Options, Reading, Report, Table
from engine.formats.row_sets import split_labels

# Not inside brackets, where a comma belongs to a remark.
_SYNONYM_BREAK = re.compile(r"(?:[,;\n]|\s/\s)(?![^(\[]{0,200}[)\]])")


def read_long(table: Table, options: Options, report: Report) -> Reading:
    is_asjp = "form" in table.roles and plain(table.header[table.roles.index("form")]) == "asjp"
    if is_asjp and options.transcription is None:
        options = replace(options, transcription="asjp")
    extra_columns = kept_columns(table, report)
    entries = list(islice(_entries(table, extra_columns, report), limits.ROWS + 1))
    reading = build_reading(entries, options, report)
    reading.wordlist.origin["columns"] = list(extra_columns.values())
    return reading


def kept_columns(table: Table, report: Report) -> dict[int, str]:
    """A distinct name for each column that has no role."""
    names: dict[int, str] = {}
    taken: set[str] = set()
    for position, (header, role) in enumerate(zip(table.header, table.roles, strict=True)):
        if role:
            continue
        if not header:
            filled = [f"row {number}" for number, cells in table.rows if cells[position]]
            if not filled:
                continue
            if not any(table.header[position:]) and len(filled) * 2 < len(table.rows):
                raise InputError(
                    f"There are more cells in {filled[0]} than in the header. "
                    "Put quotation marks around a cell that holds the separator, or give the last column a name."
                )
            report.add("Columns without a header were kept, but not read", f"column {position + 1}")
        names[position] = unused(header or f"Column_{position + 1}", taken)
        taken.add(names[position])
    return names


def split_synonyms(entry: Entry) -> list[Entry]:
    """An entry for each word in the form cell. They share the row's set, unless it has one for each."""
    words = [word.strip() for word in _SYNONYM_BREAK.split(entry.cells.get("form", "")) if word.strip()]
    limits.check(len(words), limits.WORDS_IN_CELL, "words in one cell", f"Row {entry.row}")
    labels = split_labels(entry.cells.get("set", ""))
    entries: list[Entry] = []
    for position, word in enumerate(words):
        if word not in MISSING_WORDS:
            cells = entry.cells | {"form": word}
            if len(labels) == len(words):
                cells["set"] = labels[position]
            if entries:
                cells["id"] = cells["form_id"] = ""
            entries.append(Entry(entry.row, cells, dict(entry.extra)))
    return entries


def _entries(table: Table, extra_columns: dict[int, str], report: Report) -> Iterator[Entry]:
    roles = [(role, position) for position, role in enumerate(table.roles) if role]
    # In a spreadsheet, a word or a name may well begin with # or @.
    is_from_lingpy = "segments" in table.roles and (table.format == TAB_SEPARATED or table.roles[0] == "id")
    for number, row in table.rows:
        is_marked = row[0].startswith(("#", "@"))
        if row == table.header or (is_marked and (table.is_lingpy or not any(row[1:]))):
            continue
        if is_marked and is_from_lingpy:
            report.add("Rows that begin with # or @ were skipped as comments", f"row {number}")
            continue
        extra = {name: row[position] for position, name in extra_columns.items() if row[position]}
        entry = Entry(number, {role: row[position] for role, position in roles}, extra)
        if entry.cells.get("segments", "") not in MISSING_WORDS:
            yield entry
            continue
        entry.cells["segments"] = ""
        is_one_word = table.is_lingpy and entry.cells.get("form", "") not in MISSING_WORDS
        words = [entry] if is_one_word else split_synonyms(entry)
        if not words:
            report.add("Rows without a word were skipped", f"row {number}")
        elif len(words) > 1:
            report.add("Cells with several words were read as synonyms", f"row {number}")
        yield from words
