"""A wordlist as a zipped CLDF dataset, in the tables and columns of its source where it had one."""

from base64 import b64decode
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import orjson

from engine.formats.archive import pack
from engine.formats.cells import slug, unused
from engine.formats.cldf.carried import carried_tables
from engine.formats.cldf.judgments import COUNTS_SEGMENTS
from engine.formats.cldf.package import METADATA_NAME, NEW_METADATA, SOURCES_NAME
from engine.formats.cldf.references import declare_keys, drop_dangling
from engine.formats.cldf.rendering import COPY, column_of, copy_columns, items_of, key_of, morphemes_of, render
from engine.formats.cldf.schema import (
    COGNATES,
    CONCEPTS,
    FIELDS,
    FILE_NAMES,
    FORMS,
    LANGUAGES,
    SETS,
    CldfTable,
    Field,
    Json,
    component_of,
)
from engine.formats.cldf.validity import complete_bibliography, loosen_constraints, unambiguous
from engine.formats.labels import guess_scope
from engine.formats.text import format_csv
from engine.wordlist import CognateSet, Wordlist

PROPOSED = "proposed-"
REQUIRED = ("id", "language", "concept", "text", "form", "cognate_set")


def write_cldf(wordlist: Wordlist) -> bytes:
    origin: Json = wordlist.origin.get("cldf", {})
    metadata: Json = orjson.loads(origin["metadata"]) if origin else dict(NEW_METADATA)
    tables = carried_tables(wordlist.origin)
    wordlist = _with_proposed_sets(wordlist if origin else _with_plain_ids(wordlist))
    counts_morphemes = origin.get("counts_morphemes", False) and _are_morphemes(wordlist)
    added = set()
    copies = {}
    for component, url in FILE_NAMES.items():
        source = component_of(tables, component)
        stem = unused(url.removesuffix(".csv"), [table.url.removesuffix(".csv") for table in tables])
        table = source or CldfTable.new(component, stem + ".csv")
        copies[table.url] = _fill(table, wordlist, origin, counts_morphemes)
        if source is None and _is_needed(table, wordlist, origin):
            tables.append(table)
            added.add(table.url)
    _list_carried_sets(tables, added)
    drop_dangling(tables, origin.get("missing_targets", {}))
    declare_keys(tables, added)
    loosen_constraints(tables, copies)
    bibliography = complete_bibliography(wordlist.bibliography, tables)

    metadata["tables"] = [table.description for table in tables]
    metadata["dialect"] = {"commentPrefix": None}
    metadata.setdefault("dc:title", wordlist.name)
    metadata["dc:accrualMethod"] = (
        "Cognate judgments, and proposals for unjudged words. Cognate_Detection_Method tells them apart."
        if wordlist.proposals
        else "Cognate judgments only, with no proposals by cognateweb."
    )
    files = {path: b64decode(content) for path, content in sorted(origin.get("media", {}).items())}
    if bibliography:
        metadata["dc:source"] = SOURCES_NAME
        files[SOURCES_NAME] = bibliography.encode()
    files |= {table.url: format_csv([table.names, *table.rows]).encode() for table in tables}
    return pack(files | {METADATA_NAME: orjson.dumps(metadata, option=orjson.OPT_INDENT_2)})


def _with_plain_ids(wordlist: Wordlist) -> Wordlist:
    """A table has only names for its languages and concepts, and CLDF wants IDs that are fit for a URL."""
    renamed: list[dict[str, str]] = []
    for items in (wordlist.languages, wordlist.concepts):
        taken = {item.id for item in items if slug(item.id) == item.id}
        renamed.append({})
        for item in items:
            renamed[-1][item.id] = item.id if item.id in taken else unused(slug(item.id), taken)
            taken.add(renamed[-1][item.id])
    languages, concepts = renamed
    return replace(
        wordlist,
        languages=[replace(each, id=languages[each.id]) for each in wordlist.languages],
        concepts=[replace(each, id=concepts[each.id]) for each in wordlist.concepts],
        forms=[replace(f, language=languages[f.language], concept=concepts[f.concept]) for f in wordlist.forms],
    )


def _with_proposed_sets(wordlist: Wordlist) -> Wordlist:
    """A set that is merely proposed says so in its ID, which no carried row can then take for its own set."""
    judged = {judgment.cognate_set for judgment in wordlist.judgments}
    proposed = dict.fromkeys(each.cognate_set for each in wordlist.proposals if each.cognate_set not in judged)
    sets = [cognate_set for cognate_set in wordlist.sets if cognate_set.id not in proposed]
    taken = {cognate_set.id for cognate_set in sets}
    ids = {}
    for key in proposed:
        ids[key] = unused(PROPOSED + key.removeprefix(PROPOSED), taken)
        taken.add(ids[key])
    proposals = [replace(each, cognate_set=ids.get(each.cognate_set, each.cognate_set)) for each in wordlist.proposals]
    return replace(wordlist, sets=sets + [CognateSet(key) for key in ids.values()], proposals=proposals)


def _is_needed(table: CldfTable, wordlist: Wordlist, origin: Json) -> bool:
    if table.component == SETS and len(table.columns) == 1:
        # Listing the sets tells a reader that their IDs are dataset-wide.
        concepts = {form.id: form.concept for form in wordlist.forms}
        uses = [(concepts[each.form], each.cognate_set) for each in items_of(wordlist, COGNATES)]
        return guess_scope(uses) == "concept"
    if table.component in (LANGUAGES, CONCEPTS):
        return not origin or len(table.columns) > 1
    return table.component == FORMS or bool(table.rows)


def _fill(table: CldfTable, wordlist: Wordlist, origin: Json, counts_morphemes: bool) -> list[str]:
    """Put the wordlist's rows among those that the table carries. Gives the names of its copy columns."""
    component = table.component
    items = items_of(wordlist, component)
    keys = [key_of(item) for item in items]
    spellings: Json = origin.get("spellings", {}).get(component, {})
    copies = sorted(key.removeprefix(COPY) for key in spellings if key.startswith(COPY))
    had_slices = component == COGNATES and table.position("span") is not None
    columns: dict[int, list[str]] = {}
    for attribute, ours in render(wordlist, table, copies, counts_morphemes=counts_morphemes).items():
        position = column_of(table, attribute)
        spelling = spellings.get(attribute, {"nothing": "", "cells": {}})
        if attribute == "method" and position is None and wordlist.proposals:
            spelling = {"nothing": "expert", "cells": {}}
        separator = table.separator(position, " ") if component == FORMS and attribute.startswith(COPY) else ""
        cells = _spelled(ours, keys, spelling, separator)
        _amend(attribute, cells, ours, table, wordlist, origin)
        if position is None and (any(cells) or attribute in REQUIRED):
            position = table.add_column(FIELDS[component][attribute])
            table.columns[position]["required"] = attribute in REQUIRED
        if position is None:
            continue
        if (
            attribute == "segments"
            and table.lists_morphemes(position)
            and _has_spans(wordlist)
            and not counts_morphemes
        ):
            table.columns[position]["separator"], cells = " ", ours  # a slice counts the items of this list
        columns[position] = unambiguous(table, position, attribute, ours, cells)
        if attribute == "span" and not counts_morphemes and (origin.get("counts_morphemes") or not had_slices):
            table.columns[position]["dc:format"] = COUNTS_SEGMENTS
        if attribute == "text" and wordlist.transcription == "asjp":
            table.columns[position]["dc:format"] = "ASJP"
    _add_extras(table, items, columns, wordlist.origin.get("columns", []) if component == FORMS else [])
    rows = list(map(list, zip(*(columns[position] for position in range(len(table.columns))), strict=True)))
    table.rows = _merged(table, rows, set(keys), origin.get("carried", {}).get(table.url, []))
    return copies


def _spelled(ours: list[str], keys: list[str], spelling: Json, separator: str) -> list[str]:
    """As the source wrote what has not changed. A `separator` parts the sets in a column that lists a word's sets."""
    nothing, given = spelling["nothing"], spelling["cells"]
    cells = [cell or nothing for cell in ours]
    if given:
        for position, key in enumerate(keys):
            if key in given and given[key][0] == ours[position]:
                cells[position] = given[key][1]
            elif key in given and separator:
                lists = (cell.split(separator) if cell else [] for cell in (*given[key], ours[position]))
                cells[position] = separator.join(_amended_sets(*lists)) or nothing
    return cells


def _amended_sets(before: list[str], listed: list[str], after: list[str]) -> list[str]:
    """A column may list only some of a word's sets, such as a broad coding's. It follows a change to one of those."""
    gone, new = set(before) - set(after), [key for key in after if key not in before]
    if not listed or not set(listed) <= set(before) or (new and (len(new), len(gone)) != (1, 1)):
        return after
    return [key for old in listed for key in (new if old in gone else [old])]


def _amend(
    attribute: str, cells: list[str], ours: list[str], table: CldfTable, wordlist: Wordlist, origin: Json
) -> None:
    """The cells that depend on more than their own field."""
    if attribute == "segments":
        # A slice or an alignment means nothing without the segments that it counts.
        placed = {each.form for each in items_of(wordlist, COGNATES) if each.span or each.alignment}
        placed -= set(origin.get("aligned_unsegmented", ()))
        for position, form in enumerate(wordlist.forms):
            if form.id in placed:
                cells[position] = cells[position] or ours[position]
    elif attribute == "loan":
        borrowed = set(origin.get("borrowed", ()))
        for position, form in enumerate(wordlist.forms):
            if form.id in borrowed and not form.loan:
                cells[position] = table.flag_spellings(table.position("loan"))[1]
    elif attribute == "id" and table.component == COGNATES:
        carried = set(table.cells(table.position("id")))
        taken, seen = carried | set(cells), set(carried)
        for position, judgment in enumerate(items_of(wordlist, COGNATES)):
            if not cells[position] or cells[position] in seen:
                cells[position] = unused(f"{slug(judgment.form)}-1", taken)
                taken.add(cells[position])
            seen.add(cells[position])


def _has_spans(wordlist: Wordlist) -> bool:
    return any(each.span for each in items_of(wordlist, COGNATES))


def _are_morphemes(wordlist: Wordlist) -> bool:
    segments = {form.id: form.segments for form in wordlist.forms}
    return all(morphemes_of(each.span, segments[each.form]) is not None for each in items_of(wordlist, COGNATES))


def _add_extras(table: CldfTable, items: Sequence[Any], columns: dict[int, list[str]], order: list[str]) -> None:
    """Fill every column that stands for no field, and add those that the source did not have."""
    used = {name for item in items for name in item.extra}
    for position, column in enumerate(table.columns):
        if position in columns:
            continue
        name = column["name"]
        columns[position] = [item.extra.get(name, "") for item in items] if name in used else [""] * len(items)
        if table.component == FORMS and column.get("required") and position == table.find(Field("Value", "value")):
            columns[position] = [cell or form.text for cell, form in zip(columns[position], items, strict=True)]
        used.discard(name)
    for name in [name for name in order if name in used] + sorted(used - set(order)):
        header = slug(name).replace("-", "_").lstrip("_")
        probe = CldfTable.new(table.component, "")
        probe.add_column(Field(header))
        if copy_columns(probe) or any(probe.find(wanted) == 0 for wanted in FIELDS[table.component].values()):
            header += "_in_source"
        columns[table.add_column(Field(header))] = [item.extra.get(name, "") for item in items]


def _merged(table: CldfTable, rows: list[list[str]], keys: set[str], carried: list[list[Any]]) -> list[list[str]]:
    """The carried rows go back to their places, but for those that repeat a judgment which is gone."""
    id_column = table.position("id") or 0
    own_ids = {row[id_column] for row in rows}
    merged: list[list[str]] = []
    taken = 0
    for number, (row, (position, _, repeated)) in enumerate(zip(table.rows, carried, strict=True)):
        if (repeated and repeated not in keys) or row[id_column] in own_ids:
            continue
        if not row[id_column]:  # the source's table had no IDs
            row[id_column] = unused(f"row-{position + 1}", own_ids)
        merged += rows[taken : position - number]
        taken = max(taken, position - number)
        merged.append(row)
    return merged + rows[taken:]


def _list_carried_sets(tables: list[CldfTable], added: set[str]) -> None:
    """A table of sets that is new must also list those of other programs' rows."""
    sets, cognates = component_of(tables, SETS), component_of(tables, COGNATES)
    if sets and cognates and sets.url in added:
        listed = {"", *sets.cells(0)}
        used = dict.fromkeys(cognates.values(cognates.position("cognate_set")))
        sets.rows += [[key] + [""] * (len(sets.columns) - 1) for key in used if key not in listed]
