"""The columns of a CLDF table, as the values of the wordlist's fields."""

from engine.errors import InputError
from engine.formats.cells import parse_flag, split_list
from engine.formats.cldf.rendering import copy_columns
from engine.formats.cldf.schema import FIELDS, CldfTable


def texts(table: CldfTable, attribute: str) -> list[str]:
    return table.values(table.position(attribute))


def firsts(table: CldfTable, attribute: str) -> list[str]:
    """Of a column that may hold lists, each first item."""
    separator = table.separator(table.position(attribute))
    values = texts(table, attribute)
    return [value.split(separator)[0].strip() for value in values] if separator else values


def lists(table: CldfTable, attribute: str) -> list[tuple[str, ...]]:
    position, usual = table.position(attribute), FIELDS[table.component][attribute].separator
    separator = table.separator(position, usual)
    if usual == " ":  # no sound holds a space
        spaced = f" {separator} " if table.lists_morphemes(position) else " "
        return [tuple(value.replace(separator, spaced).split()) for value in texts(table, attribute)]
    return [split_list(value, separator) for value in texts(table, attribute)]


def flags(table: CldfTable, attribute: str) -> list[bool | None]:
    """`None` for an empty cell, or one that says neither yes nor no."""
    values = texts(table, attribute)
    true, false = table.flag_spellings(table.position(attribute))
    meanings = {value: parse_flag(value) for value in set(values)} | {true: True, false: False, "": None}
    return [meanings[value] for value in values]


def ids(table: CldfTable) -> list[str]:
    keys = texts(table, "id")
    rows: dict[str, int] = {}
    for key, number in zip(keys, table.numbers, strict=True):
        if not key:
            raise InputError(f"Row {number} of {table.url} has no ID.")
        if rows.setdefault(key, number) != number:
            raise InputError(
                f"Rows {rows[key]} and {number} of {table.url} have the same ID, {key}: it is a duplicate."
            )
    return keys


def extras(table: CldfTable) -> list[dict[str, str]]:
    taken = {table.find(wanted) for wanted in FIELDS[table.component].values()} | set(copy_columns(table))
    kept = [(at, name) for at, name in enumerate(table.names) if at not in taken and any(table.cells(at))]
    return [{name: row[at] for at, name in kept if row[at]} for row in table.rows]
