"""Reading entries, with the parser that CLDF's own tools use, so that an export stays valid."""

import calendar
from bisect import bisect
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import Any

from engine.errors import InputError
from engine.formats.bibliography.biblatex import Fields, in_bibtex_terms, inherited
from engine.formats.bibliography.blocks import Block, blocks_of

# Crossref writes `month = June` and `month = Sept`.
MONTHS = {name.lower()[:length]: name for name in calendar.month_name[1:] for length in (3, 4, None)}
GENERATIONS = 2  # of `crossref`: a chapter, its volume, and the whole work
SPARE_COPYING = 1_000_000  # characters


@dataclass(frozen=True, slots=True)
class Entry:
    """In BibTeX's terms, and in need of no @string and no other entry."""

    key: str
    type: str
    fields: Fields
    text: str = field(compare=False)  # as it came, if that says the same to pycldf


class Bibliography:
    def __init__(self, text: str, after: str = "") -> None:
        """`after` is another bibliography, whose strings and entries this one may refer to."""
        self._blocks = list(blocks_of(after))
        self._first = len(self._blocks)
        self._blocks += blocks_of(text)
        self._copying = SPARE_COPYING + 2 * (len(text) + len(after))
        self._read: dict[tuple[int, int], Entry] = {}

    @property
    def entries(self) -> dict[int, Block]:
        """By the place that `read` takes."""
        own = enumerate(self._blocks[self._first :], self._first)
        return {place: block for place, block in own if block.type != "string"}

    def read(self, place: int, generations: int = GENERATIONS) -> Entry:
        if (place, generations) not in self._read:
            self._read[place, generations] = self._entry(place, generations)
        return self._read[place, generations]

    def string(self, name: str, place: int) -> str:
        """As it was last defined before that place."""
        definitions = self._strings.get(name.lower(), [])
        earlier = bisect(definitions, place, key=itemgetter(0))
        return self._copied(definitions[earlier - 1][1] if earlier else MONTHS[name.lower()])

    def _entry(self, place: int, generations: int) -> Entry:
        from simplepybtex.database import parse_string
        from simplepybtex.exceptions import PybtexError

        block = self._blocks[place]
        if not block.key:
            raise InputError(f"Give this entry a key, without spaces: {block.text[:60]}")
        try:
            strings = _Strings(self, place)
            _, given = _parse(block.uncommented, strings)
            written = _fields(given)
            kind, fields = in_bibtex_terms(block.type, written)
            if generations and (parent := self._places.get(fields.get("crossref", "").lower())) is not None:
                with suppress(InputError):  # which is the parent's to report
                    for name, value in inherited(kind, self.read(parent, generations - 1).fields).items():
                        fields.setdefault(name, self._copied(value))
            is_plain = (kind, list(fields)) == (block.type, [name for name, _ in given]) and fields == written
            is_plain = is_plain and not strings.used and block.uncommented == block.text
            text = block.text if is_plain else _written(kind, block.key, fields)
            parse_string(text, bib_format="bibtex")  # which also checks the names
        except PybtexError as error:
            raise InputError(f"The entry {block.key} is not valid BibTeX: {error}") from error
        except UnboundLocalError as error:  # the parser's answer to a name such as ~
            raise InputError(f"The entry {block.key} has a name without letters.") from error
        return Entry(block.key, kind, fields, text)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {block.key.lower(): place for place, block in enumerate(self._blocks) if block.key}

    @cached_property
    def _strings(self) -> dict[str, list[tuple[int, str]]]:
        """A faulty definition is left out, and shows in the entries that need it."""
        from simplepybtex.exceptions import PybtexError

        self._strings = {}  # each may use those before it
        for place, block in enumerate(self._blocks):
            if block.type == "string":
                with suppress(PybtexError, InputError):
                    name, parts = _parse(block.uncommented, _Strings(self, place))
                    self._strings.setdefault(name.lower(), []).append((place, "".join(parts)))
        return self._strings

    def _copied(self, value: str) -> str:
        """Forty strings that each double the last would fill any memory."""
        self._copying -= len(value)
        if self._copying < 0:
            raise InputError("The strings and cross-references of this BibTeX stand for too much text.")
        return value


@dataclass(slots=True)
class _Strings:
    """What the parser takes for its table of macros."""

    bibliography: Bibliography
    place: int
    used: bool = False

    def __getitem__(self, name: str) -> str:
        self.used = True
        return self.bibliography.string(name, self.place)

    def __setitem__(self, name: str, value: str) -> None:
        """The bibliography keeps the definitions."""


def merge_bibliographies(present: str, other: str) -> str:
    """The present one, followed by those entries of the other whose keys it lacks."""
    known, added = {block.key.lower() for block in blocks_of(present)} | {""}, []
    bibliography = Bibliography(other, after=present)
    for place, block in bibliography.entries.items():
        if block.key.lower() not in known:
            known.add(block.key.lower())
            try:
                added.append(bibliography.read(place).text)
            except InputError:  # it may be cited, and as it is would spoil every export
                note = " ".join(block.text.translate(str.maketrans("{}", "()")).split())
                added.append(_written("misc", block.key, {"title": block.key, "note": note}))
    return with_entries(present, added)


def with_entries(bibliography: str, texts: list[str]) -> str:
    return "\n\n".join([bibliography.rstrip(), *texts]).lstrip() + "\n" if texts else bibliography


def _parse(text: str, strings: _Strings) -> Any:
    from simplepybtex.database.input.bibtex import LowLevelParser

    _, body = next(iter(LowLevelParser(text, macros=strings)))
    return body


def _fields(given: list[tuple[str, list[str]]]) -> Fields:
    """Zotero writes an `annote` for each note, and pycldf refuses a field twice. The second becomes `annote_2`."""
    fields, seen = {}, Counter[str]()
    for name, parts in given:
        seen[name := name.lower()] += 1
        fields[f"{name}_{seen[name]}" if seen[name] > 1 else name] = " ".join("".join(parts).split())
    return fields


def _written(kind: str, key: str, fields: Fields) -> str:
    lines = "".join(f",\n    {name} = {{{value}}}" for name, value in fields.items())
    return f"@{kind}{{{key}{lines or ','}\n}}"
