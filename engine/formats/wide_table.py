"""Reads a table with a concept or a language a row, by unfolding it to a word a row."""

from collections import Counter

from engine.errors import InputError
from engine.formats import limits
from engine.formats.cells import one_line
from engine.formats.columns import plain
from engine.formats.entries import build_reading
from engine.formats.layout import attachment
from engine.formats.long_table import kept_columns, split_synonyms
from engine.formats.reading import Entry, Options, Reading, Report, Table
from engine.wordlist import Concept, Language

ABOUT_THE_ROW = ("glottocode", "group", "concepticon")


def read_wide(table: Table, options: Options, report: Report) -> Reading:
    across, down = ("language", "concept") if table.layout == "concepts-in-rows" else ("concept", "language")
    report.add(f"The table was read as wide, with a {down} a row and a {across} a column")
    key = table.roles.index("key")
    kept = kept_columns(table, report)
    for name in kept.values():
        report.add(f"These columns were kept with their {down}, and not read as words", name)
    about = {role: position for position, role in enumerate(table.roles) if role in ABOUT_THE_ROW}
    blocks = _blocks(table, report)
    entries: list[Entry] = []
    extras: dict[str, dict[str, str]] = {}
    for number, row in table.rows:
        if row == table.header:
            continue
        shared = {role: row[position] for role, position in about.items()} | {down: row[key]}
        words = []
        for block in blocks:
            cells = {role: row[position] for role, position in block.items()}
            words += split_synonyms(Entry(number, cells | shared | {across: table.header[block["form"]]}, {}))
        if not words:
            report.add("Rows without a word were skipped", f"row {number}")
        entries += words
        limits.check(len(entries), limits.ROWS, "words")
        extras.setdefault(one_line(row[key]), {}).update({name: row[at] for at, name in kept.items() if row[at]})
    reading = build_reading(entries, options, report)
    wordlist = reading.wordlist
    described: list[Language | Concept] = [*(wordlist.concepts if down == "concept" else wordlist.languages)]
    for item in described:
        item.extra = extras.get(item.name, {})
    # The columns' order, and not that in which their first words happen to come.
    order = {one_line(name): position for position, name in enumerate(table.header)}
    (wordlist.languages if down == "concept" else wordlist.concepts).sort(key=lambda item: order.get(item.name, 0))
    return reading


def _blocks(table: Table, report: Report) -> list[dict[str, int]]:
    """For each column of words, its position and those of the columns that belong to it."""
    blocks = {position: {"form": position} for position, role in enumerate(table.roles) if role == "words"}
    headers = Counter(table.header[position] for position in blocks)
    by_name = {plain(table.header[position]): position for position in blocks if headers[table.header[position]] == 1}
    latest = -1
    for position, (header, role) in enumerate(zip(table.header, table.roles, strict=True)):
        if role == "words":
            latest = position
            if not header:
                raise InputError(f"Column {position + 1} holds words, but has no header.")
            if headers[header] > 1:
                report.add("Columns with the same header were read as synonyms", header)
        elif role in ("set", "note"):
            block = blocks.get(by_name.get(attachment(header)[0] or "?", latest))
            if block is None or role in block:
                raise InputError(f"The column “{header}” must follow the column of words that it belongs to.")
            block[role] = position
    return list(blocks.values())
