"""Keeps a dataset valid after edits: its description gives way where the new cells need it to."""

import re

from engine.formats.bibliography import entry_keys
from engine.formats.cldf.references import references
from engine.formats.cldf.schema import FIELDS, CldfTable, Json, base_type, term_of

GLOTTOCODE = r"[a-z0-9]{4}[0-9]{4}"
# Only patterns that we know are run: a dataset's own could take for ever.
KNOWN_FORMATS = frozenset({r"[a-zA-Z0-9_\-]+", r"\d+(:\d+)?", r"[a-z0-9]{4}[1-9][0-9]{3}", GLOTTOCODE})
_CITATION = re.compile(r"\s*([^\[\]]*?)\s*(?:\[.*\])?\s*", re.DOTALL)


def loosen_constraints(tables: list[CldfTable], copies: dict[str, list[str]]) -> None:
    for table in tables:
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
    for reference in references(tables):
        ends = reference.table.columns[reference.column], reference.target.columns[reference.target_column]
        if base_type(ends[0].get("datatype")) != base_type(ends[1].get("datatype")) == "string":
            ends[0]["datatype"] = "string"


def complete_bibliography(bibliography: str, tables: list[CldfTable]) -> str:
    """With a bare entry for each key that is cited and not listed. A column of free text stops being citations."""
    listed = set(entry_keys(bibliography))
    folded = {key.lower() for key in listed}
    for table in tables:
        for position, column in enumerate(table.columns):
            if term_of(column.get("propertyUrl")) != "source":
                continue
            separator = table.separator(position, ";")
            citations = {item for value in set(table.values(position)) - {""} for item in value.split(separator)}
            keys = {match[1] if (match := _CITATION.fullmatch(citation)) else "" for citation in citations}
            for key in sorted(keys - listed):
                if not re.fullmatch(r"[\w:.-]+", key) or key.lower() in folded:
                    _make_plain(column)
                    break
                bibliography += f"\n@misc{{{key},\n    title = {{{key}}}\n}}\n"
                listed.add(key)
                folded.add(key.lower())
    return bibliography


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
    separator = table.separator(position)
    values = set(table.values(position)) - {""}
    items = {item for value in values for item in value.split(separator)} if separator else values
    return not pattern or all(re.fullmatch(pattern, item) for item in items)
