"""References between CLDF tables, and their repair once edits have removed what they point to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.formats.cldf.schema import (
    COGNATES,
    CONCEPTS,
    FIELDS,
    FORMS,
    LANGUAGES,
    SETS,
    CldfTable,
    Field,
    component_of,
    term_of,
)
from engine.formats.columns import plain

TARGETS = {"form": FORMS, "language": LANGUAGES, "parameter": CONCEPTS, "cognateset": SETS, "cognate": COGNATES}
_BY_NAME = re.compile(r"(?:source|target)?(form|language|parameter|cognateset|cognate)(?:id|reference)")


@dataclass(frozen=True, slots=True)
class Reference:
    table: CldfTable
    column: int
    target: CldfTable
    target_column: int

    @property
    def key(self) -> str:
        return f"{self.table.url}\t{self.table.names[self.column]}"

    def keys_in(self, value: str) -> list[str]:
        separator = self.table.separator(self.column)
        return [item.strip() for item in value.split(separator)] if separator else [value]

    def dangling(self) -> set[str]:
        items = {item.strip() for item in self.table.items(self.column)}
        return items - {""} - set(self.target.values(self.target_column))


def references(tables: list[CldfTable]) -> Iterator[Reference]:
    """Those that foreign keys declare, and those that a column's term or name implies."""
    by_url = {table.url: table for table in tables}
    for table in tables:
        names, declared = table.names, set()
        for key in table.foreign_keys:
            target = by_url.get(str(key["reference"].get("resource")))
            own, other = key["columnReference"], key["reference"]["columnReference"]
            if target and len(own) == len(other) == 1 and own[0] in names and other[0] in target.names:
                declared.add(own[0])
                yield Reference(table, names.index(own[0]), target, target.names.index(other[0]))
        for position, column in enumerate(table.columns):
            implied = _BY_NAME.fullmatch(plain(term_of(column.get("propertyUrl")) or column["name"]))
            target = implied and component_of(tables, TARGETS[implied[1]])
            if target and column["name"] not in declared and (key_column := target.position("id")) is not None:
                yield Reference(table, position, target, key_column)


def missing_targets(tables: list[CldfTable]) -> dict[str, list[str]]:
    """The values that already point nowhere in the source. They are given back as they are."""
    return {each.key: sorted(values) for each in references(tables) if (values := each.dangling())}


def drop_dangling(tables: list[CldfTable], tolerated: dict[str, list[str]]) -> None:
    """Remove a row that is about something which is gone, and clear any other mention of it."""
    pending = list(references(tables))
    every = list(pending)
    while pending:
        reference = pending.pop()
        gone = reference.dangling() - set(tolerated.get(reference.key, ()))
        if not gone:
            continue
        table, column = reference.table, reference.column
        separator, is_subject = table.separator(column), _is_subject(table, column)
        kept = []
        for row, value in zip(table.rows, table.values(column), strict=True):
            items = reference.keys_in(value)
            if not gone.isdisjoint(items):
                row[column] = separator.join(item for item in items if item not in gone)
                if is_subject and not row[column]:
                    continue
            kept.append(row)
        if len(kept) < len(table.rows):
            table.rows = kept
            pending += [other for other in every if other.target is table]


def declare_keys(tables: list[CldfTable], added: set[str]) -> None:
    """Declare the keys of the tables that the source did not have."""
    for table in tables:
        position = table.find(Field("ID", "id"))
        if table.component in FIELDS and position is not None:
            table.description["tableSchema"].setdefault("primaryKey", [table.names[position]])
    for reference in list(references(tables)):
        table, target = reference.table, reference.target
        name = table.names[reference.column]
        is_declared = any(key["columnReference"] == [name] for key in table.foreign_keys)
        is_term = term_of(table.columns[reference.column].get("propertyUrl"))
        if is_term and not is_declared and added & {table.url, target.url} and not reference.dangling():
            pointed = {"resource": target.url, "columnReference": [target.names[reference.target_column]]}
            table.foreign_keys.append({"columnReference": [name], "reference": pointed})


def _is_subject(table: CldfTable, position: int) -> bool:
    """Whether a row says nothing without this reference."""
    column = table.columns[position]
    if table.component in FIELDS:
        own = ("language", "concept", "form", "cognate_set")
        return any(table.position(attribute) == position for attribute in own if attribute in FIELDS[table.component])
    name = plain(term_of(column.get("propertyUrl")) or column["name"])
    is_key = column.get("required") or column["name"] in table.description["tableSchema"].get("primaryKey", ())
    return bool(is_key or (_BY_NAME.fullmatch(name) and not name.startswith("source")))
