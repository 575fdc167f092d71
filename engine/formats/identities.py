"""Tells which rows of a table share a language or a concept, and gives each word an ID."""

import unicodedata
from collections import Counter, defaultdict

from engine.errors import InputError
from engine.formats.cells import one_line, unused
from engine.formats.labels import numbers_after
from engine.formats.reading import Entry, Report


def identify(entries: list[Entry], role: str, report: Report) -> tuple[list[str], dict[str, str]]:
    """The ID of each entry's language or concept, and the name for each ID."""
    pairs = [(entry.cells.get(role, ""), entry.cells.get(f"{role}_id", "")) for entry in entries]
    if ("", "") in pairs:
        entry = entries[pairs.index(("", ""))]
        raise InputError(f"Row {entry.row} has the word “{entry.cells.get('form', '')[:40]}”, but no {role}.")
    pairs = _under_their_names(_without_slips(pairs, entries, role, report), role, report)
    distinct = dict.fromkeys(pairs)
    given = {name: key for name, key in reversed(distinct) if key}
    ids: dict[tuple[str, str], str] = {}
    found: dict[tuple[str, str], str] = {}
    names: dict[str, str] = {}
    for pair in distinct:
        key = pair[1] or given.get(pair[0]) or one_line(pair[0])
        name = one_line(pair[0].removesuffix(f" ({key})")) or key
        if (name, key) not in found:
            found[name, key] = unused(key, names)
            names[found[name, key]] = name
        ids[pair] = found[name, key]
    return [ids[pair] for pair in pairs], names


def _under_their_names(pairs: list[tuple[str, str]], role: str, report: Report) -> list[tuple[str, str]]:
    """Someone who retypes a row's language or concept often leaves the old one's ID beside it."""
    by_use = [pair for pair, _ in reversed(Counter(pairs).most_common()) if all(pair)]
    usual_names = {key: name for name, key in by_use}
    keys = {name: key for name, key in by_use if usual_names[key] == name}
    meant = {(name, key): (name, keys[name]) for name, key in by_use if usual_names[key] != name and name in keys}
    for name, key in meant:
        report.add(f"Rows with the ID of another {role} were read by their name", f"“{name}” with the ID {key}")
    return [meant.get(pair, pair) for pair in pairs] if meant else pairs


def _without_slips(
    pairs: list[tuple[str, str]], entries: list[Entry], role: str, report: Report
) -> list[tuple[str, str]]:
    """“Hand” and “hand.” are “hand” mistyped, unless one language has words for both, as for “May” and “may”."""
    uses = Counter(name for name, key in pairs if not key)
    spellings: dict[str, list[str]] = defaultdict(list)
    for name, _ in uses.most_common():
        spellings[unicodedata.normalize("NFKC", name).casefold().rstrip(".")].append(name)
    alike = [names for names in spellings.values() if len(names) > 1]
    if not alike:
        return pairs
    other = "concept" if role == "language" else "language"
    met: dict[str, set[str]] = defaultdict(set)
    for (name, _), entry in zip(pairs, entries, strict=True):
        met[name].add(entry.cells.get(other) or entry.cells.get(f"{other}_id", ""))
    meant = {}
    for usual, *slips in alike:
        for slip in slips:
            if met[usual].isdisjoint(met[slip]):
                meant[slip] = usual
                report.add(f"These {role}s were taken to be the same", f"“{slip}” and “{usual}”")
            else:
                report.add(f"These {role}s look alike, and were kept apart", f"“{slip}” and “{usual}”")
    return [(name if key else meant.get(name, name), key) for name, key in pairs]


def form_ids(entries: list[Entry]) -> list[str]:
    """The file's own IDs, and for a word without one the next free number."""
    own = [entry.cells.get("form_id", "") for entry in entries]
    repeats = Counter(own)
    rows: dict[str, int] = {}
    ids = []
    for entry, form_id in zip(entries, own, strict=True):
        # A row copied in EDICTOR has a new ID beside the old FORM_ID.
        if not form_id or (repeats[form_id] > 1 and form_id in rows):
            form_id = entry.cells.get("id", "")
            if form_id in repeats:
                form_id = ""
        if form_id and form_id in rows:
            raise InputError(f"Rows {rows[form_id]} and {entry.row} have the same ID, {form_id}: it is a duplicate.")
        rows[form_id] = entry.row
        ids.append(form_id)
    free = numbers_after(ids)
    return [form_id or next(free) for form_id in ids]
