"""The rows of an uploaded CLDF dataset that the wordlist has no place for, and only carries along."""

from collections import defaultdict

import orjson

from engine.formats.cldf.references import references
from engine.formats.cldf.schema import FIELDS, SETS, CldfTable, Json, component_of


def carried_tables(origin: Json) -> list[CldfTable]:
    """All the source's tables, each with only those rows. A wordlist from any other format has none."""
    if "cldf" not in origin:
        return []
    tables = [CldfTable(description) for description in orjson.loads(origin["cldf"]["metadata"])["tables"]]
    for table in tables:
        table.rows = [list(cells) for _, cells, _ in origin["cldf"]["carried"][table.url]]
    return tables


def lists_sets(origin: Json) -> bool:
    return component_of(carried_tables(origin), SETS) is not None


def rows_about_sets(origin: Json) -> dict[str, list[tuple[str, dict[str, str]]]]:
    """For the ID of each set, the rows of further tables that refer to it: the table's name, and the filled cells."""
    found = defaultdict(list)
    for reference in references(carried_tables(origin)):
        table = reference.table
        if reference.target.component == SETS and table.component not in FIELDS:
            for row, cell in zip(table.rows, table.values(reference.column), strict=True):
                for key in reference.keys_in(cell):
                    found[key].append(
                        (table.url, {name: cell for name, cell in zip(table.names, row, strict=True) if cell})
                    )
    return dict(found)
