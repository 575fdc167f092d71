"""Finds a sheet's header, its layout and the role of each column."""

import re
from itertools import pairwise, zip_longest

from engine.errors import InputError
from engine.formats import limits
from engine.formats.columns import ROLES, WIDE_ROLES, long_roles, missing_roles, plain, role_labels, role_of
from engine.formats.reading import Layout, Options, Row, Table, some

HEADER_WITHIN_ROWS = 500
KEY_WITHIN_COLUMNS = 4
KEY_ROLES: dict[str, Layout] = {
    "concept": "concepts-in-rows",
    "concept_id": "concepts-in-rows",
    "language": "languages-in-rows",
    "language_id": "languages-in-rows",
}
# Headers that say something about a wide table's rows, and hold no words.
ABOUT_ROWS = re.compile(
    r"|id|no|nr|num|index|iso(code|639\w*)?|family|l(at|ong?)(itude)?|pos|partofspeech|category|semanticfield"
    r"|notes|comments?|remarks?|sources?|concepticongloss|\w*gloss"
)
_SET_HEADER = re.compile(r"(.*?)(cog(nates?|nacy)?(class|set|code)?(id)?|class|set)\d*")
_NOTE_HEADER = re.compile(r"(.+?)(notes?|comments?)")
_LAYOUT_HINT = "Name the columns Language, Concept and Form, or put “Concept” or “Language” in the corner cell"


def understand(rows: list[Row], options: Options) -> Table:
    """The best reading of the rows. It may be incomplete, so that a person can correct it: see `require_complete`."""
    if not rows:
        raise InputError("The file is empty.")
    width = max(len(cells) for _, cells in rows)
    limits.check(width, limits.COLUMNS, "columns")
    limits.check(width * len(rows), limits.CELLS, "cells")
    rows = _with_one_header_row(rows)
    position = _header_position(rows, options.header_row)
    number, header = rows[position]
    header = header + [""] * (width - len(header))
    body = [(row, cells + [""] * (width - len(cells))) for row, cells in rows[position + 1 :]]
    layout = options.layout or _layout_of(header)
    roles = long_roles(header) if layout in ("long", None) else _wide_roles(header, body, layout)
    allowed = role_labels(layout)
    chosen = {column: role for column, role in options.columns.items() if role in allowed or not role}
    moved = set(chosen.values()) - {"words", "set", "note"} if allowed is WIDE_ROLES else set(chosen.values())
    roles = [chosen.get(column, "" if role in moved else role) for column, role in enumerate(roles)]
    if layout is None and not missing_roles(roles):
        layout = "long"
    return Table(header, roles, body, layout, header_row=number)


def is_understood(rows: list[Row]) -> bool:
    rows = _with_one_header_row(rows)
    return bool(rows) and _layout_of(rows[_header_position(rows, None)][1]) is not None


def require_complete(table: Table, options: Options) -> None:
    found = f"Row {table.header_row} was taken for the header: {some([cell for cell in table.header if cell])}"
    if table.layout is None and not any(table.roles):
        raise InputError(f"This is not a wordlist, or its columns are unknown. {found}. {_LAYOUT_HINT}.")
    if table.layout in ("long", None):
        if missing := missing_roles(table.roles):
            role = ROLES[missing[0]]
            names = ", ".join([role.header, *role.aliases.upper().split()[:3]])
            raise InputError(f"There is no {missing[0]} column ({names}). {found}.")
        for name, role in ROLES.items():
            if table.roles.count(name) > 1:
                raise InputError(f"Two columns are marked as “{role.label}”. Choose one.")
        return
    if table.roles.count("key") != 1 or "words" not in table.roles:
        raise InputError(f"A wide table needs one column that names its rows, and one or more of words. {found}.")
    key = table.roles.index("key")
    names_of_rows = [cells[key] for _, cells in table.rows if cells[key]]
    if options.layout is None and len(set(names_of_rows)) * 2 <= len(names_of_rows) > 3:
        raise InputError(
            f"The rows repeat their {table.header[key]}, as in a table with a word a row, but no columns for "
            f"language, concept and form were found. {found}. Rename the columns, or choose a wide layout."
        )


def _with_one_header_row(rows: list[Row]) -> list[Row]:
    """Join a row of languages with one under it that says "form, cognate, form, cognate"."""
    for position, ((_, upper), (number, lower)) in enumerate(pairwise(rows[:10])):
        roles = [role_of(cell) for cell in lower]
        if roles.count("form") < 2 or "language" in roles[1:] or roles.count("") != lower.count(""):
            continue
        header, name = [], ""
        for above, below, role in zip_longest(upper, lower, roles, fillvalue=""):
            name = above or name
            header.append(name if role == "form" else below if role in KEY_ROLES else f"{name} {below}".strip())
        return [*rows[:position], (number, header), *rows[position + 2 :]]
    return rows


def _header_position(rows: list[Row], given: int | None) -> int:
    if given is not None:
        for position, (number, _) in enumerate(rows):
            if number == given:
                return position
        raise InputError(f"Row {given} is empty, and so cannot be the header.")
    top = [cells for _, cells in rows[:HEADER_WITHIN_ROWS]]
    filled = [sum(map(bool, cells)) for cells in top]
    # A title is narrower than the table under it.
    wide_enough = [position for position, count in enumerate(filled) if count > 1 and count * 2 > max(filled)]
    for position, cells in enumerate(top):
        layout = _layout_of(cells) if filled[position] > 1 else None
        if layout == "long" or (layout and position in wide_enough):
            return position
        if len(wide_enough) > 10 and position == wide_enough[10]:
            break
    return wide_enough[0] if wide_enough else 0


def _layout_of(header: list[str]) -> Layout | None:
    roles = long_roles(header)
    key = _key_column(header)
    others = [cell for cell in header[:key] + header[key + 1 :] if cell and not ABOUT_ROWS.fullmatch(plain(cell))]
    unknown = [cell for cell in others if not role_of(cell)]
    # "Word" and "meaning" can be concepts, and so head columns of a very wide table.
    if not missing_roles(roles if len(unknown) < 40 else roles[: KEY_WITHIN_COLUMNS * 3]):
        return "long"
    known = [cell for cell in others if role_of(cell) in ("language", "concept", "form", "segments")]
    if len(unknown) > 2 * len(known):
        return KEY_ROLES.get(_corner_role(header[key]))
    return None


def _corner_role(cell: str) -> str:
    r"""In a corner such as "Concept \ Language", the first word names the rows."""
    return role_of(cell) or role_of(re.split(r"[\\/]", cell)[0])


def _key_column(header: list[str]) -> int:
    """The column that names the rows: one headed so near the start or at the end, or else the first."""
    filled = [position for position, cell in enumerate(header) if cell]
    for position in filled[:KEY_WITHIN_COLUMNS] + filled[-1:]:
        if _corner_role(header[position]) in KEY_ROLES:
            return position
    return max(filled[0] - 1, 0) if filled else 0


def _wide_roles(header: list[str], rows: list[Row], layout: Layout) -> list[str]:
    key = _key_column(header)
    about = ("concepticon",) if layout == "concepts-in-rows" else ("glottocode", "group")
    names = {plain(cell) for cell in header} - {""}
    roles: list[str] = []
    for position, cell in enumerate(header):
        owner, kind = attachment(cell)
        if position == key:
            role = "key"
        elif role_of(cell) in about:
            role = role_of(cell)
        elif kind and (owner in names or ("cog" in plain(cell)[len(owner) :] and "words" in roles)):
            role = kind
        elif _holds_numbers(rows, position) or _is_about_rows(cell, layout, follows_key=position > key):
            role = ""
        else:
            role = "words"
        roles.append(role)
    return roles


def attachment(header: str) -> tuple[str, str]:
    """For a header such as "German cognate": the plain header of the words that it is about, and its role."""
    for role, pattern in (("set", _SET_HEADER), ("note", _NOTE_HEADER)):
        if match := pattern.fullmatch(plain(header)):
            return match[1], role
    return "", ""


def _is_about_rows(header: str, layout: Layout, *, follows_key: bool) -> bool:
    name = plain(header)
    if layout == "concepts-in-rows" and follows_key and re.fullmatch("[a-z]{2,3}", header):
        return False  # a language code, such as lat or no
    if layout == "languages-in-rows":  # where these are concepts
        return (bool(ABOUT_ROWS.fullmatch(name)) or name in ("languageid", "languagename")) and name not in (
            "no",
            "long",
        )
    return bool(ABOUT_ROWS.fullmatch(name)) or role_of(header) in ("concept", "concept_id", "note")


def _holds_numbers(rows: list[Row], column: int) -> bool:
    filled = [cells[column] for _, cells in rows if cells[column]]
    return bool(filled) and all(re.fullmatch(r"-?[0-9][0-9.,]*", cell) for cell in filled)
