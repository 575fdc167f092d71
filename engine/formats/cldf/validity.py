"""Keeps a dataset valid after edits: its description gives way where the new cells need it to."""

import re

from engine.formats.bibliography import entry_keys
from engine.formats.cells import parse_flag
from engine.formats.cldf.judgments import names_a_program
from engine.formats.cldf.references import references
from engine.formats.cldf.schema import FIELDS, CldfTable, Json, base_type, term_of

GLOTTOCODE = r"[a-z0-9]{4}[0-9]{4}"
# Only patterns that we know are run: a dataset's own could take for ever.
KNOWN_FORMATS = frozenset({r"[a-zA-Z0-9_\-]+", r"\d+(:\d+)?", r"[a-z0-9]{4}[1-9][0-9]{3}", GLOTTOCODE})
_CITATION = re.compile(r"\s*([^\[\]]*?)\s*(?:\[.*\])?\s*", re.DOTALL)


def unambiguous(table: CldfTable, position: int, attribute: str, ours: list[str], cells: list[str]) -> list[str]:
    """A column loses its `null` and `default` where they would change what one of our cells says.

    The cells that are the source's, and those of the rows that the table carries, are then spelled out.
    """
    column = table.columns[position]
    misread = set(column.get("null", ())) - {""}
    if (default := column.get("default", "")) not in misread and _says_something(default, attribute):
        misread.add("")
    if not misread or not any(our == cell and our in misread for our, cell in zip(ours, cells, strict=True)):
        return cells
    for row, value in zip(table.rows, table.values(position), strict=True):
        row[position] = value
    meanings = table.meanings(position, cells)
    column.pop("null", None)
    column.pop("default", None)
    return [our if our == cell else meaning for our, cell, meaning in zip(ours, cells, meanings, strict=True)]


def loosen_constraints(tables: list[CldfTable], copies: dict[str, list[str]]) -> None:
    for table in tables:
        for position, column in enumerate(table.columns):
            if "" not in column.get("null", [""]) and not column.get("default") and not all(table.cells(position)):
                column["null"] = [*column["null"], ""]
        if table.component not in FIELDS:
            continue
        written = {table.find(wanted) for wanted in FIELDS[table.component].values() if not wanted.is_flag}
        written |= {table.names.index(name) for name in copies.get(table.url, ())}
        for position, column in enumerate(table.columns):
            if column.get("required") and not all(table.values(position)):
                column["required"] = False
            if position in written and column.get("datatype", "string") != "string" and not _fits(table, position):
                column["datatype"] = "string"
            codes = table.values(position) if term_of(column.get("propertyUrl")) == "glottocode" else []
            if not all(re.fullmatch(GLOTTOCODE, code) for code in codes if code):
                _make_plain(column)
    _match_datatypes(tables)


def complete_bibliography(bibliography: str, tables: list[CldfTable]) -> str:
    """With a bare entry for each key that is cited and not listed. A column of free text stops being citations."""
    listed = {key.lower() for key in entry_keys(bibliography)}  # BibTeX ignores their case
    for table in tables:
        for position, column in enumerate(table.columns):
            if term_of(column.get("propertyUrl")) != "source":
                continue
            matches = map(_CITATION.fullmatch, table.items(position, ";"))
            keys = {match[1] if match else "" for match in matches}
            missing = {key.lower(): key for key in sorted(keys) if key.lower() not in listed}
            if all(re.fullmatch(r"[\w:.-]+", key) for key in missing):
                bibliography += "".join(f"\n@misc{{{key},\n    title = {{{key}}}\n}}\n" for key in missing.values())
                listed |= missing.keys()
            else:
                _make_plain(column)
    return bibliography


def _says_something(default: str, attribute: str) -> bool:
    """Whether a cell with this default reads otherwise than an empty one."""
    if attribute == "method":
        return names_a_program(default)
    return parse_flag(default) is not False if attribute in ("doubt", "loan") else bool(default)


def _match_datatypes(tables: list[CldfTable]) -> None:
    """Both ends of a foreign key must have one datatype. Where they differ, both become strings."""
    ends = [(each.table.columns[each.column], each.target.columns[each.target_column]) for each in references(tables)]
    while differing := [pair for pair in ends if len({base_type(column.get("datatype")) for column in pair}) > 1]:
        for column in differing[0]:
            if base_type(column.get("datatype")) != "string":
                column["datatype"] = "string"


def _make_plain(column: Json) -> None:
    column.pop("propertyUrl", None)
    column.pop("valueUrl", None)


def _fits(table: CldfTable, position: int) -> bool:
    datatype = table.columns[position]["datatype"]
    rules = datatype if isinstance(datatype, dict) else {}
    if rules.keys() - {"base", "format"}:
        return False
    pattern = rules.get("format")
    if base_type(datatype) in ("integer", "int") and not pattern:
        pattern = r"[0-9]+"
    elif base_type(datatype) != "string" or (pattern and str(pattern) not in KNOWN_FORMATS):
        return False
    return not pattern or all(re.fullmatch(pattern, item) for item in table.items(position))
