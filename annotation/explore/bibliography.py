"""The dataset's BibTeX entries. Their text is kept as it came, and parsed only to check and to show it."""

import re
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db import transaction

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.history.editing import lock_dataset
from annotation.wordlists.models import Dataset, Origin
from engine.errors import InputError
from engine.formats.bibliography import split_entries

MAX_ADDED_LENGTH = 1_000_000
KEY = re.compile(r"[A-Za-z0-9_-]+")  # what CLDF allows


@dataclass(frozen=True, slots=True)
class Source:
    key: str
    bibtex: str

    @property
    def reference(self) -> str:
        """As in a list of references; empty where the entry cannot be read."""
        from pycldf.sources import Source as Formatted
        from pylatexenc.latex2text import LatexNodes2Text

        try:
            text = Formatted.from_entry(self.key, _parse(self.bibtex)[self.key], _check_id=False).text()
        except (InputError, KeyError, ValueError):
            return ""
        if "\\" in text:
            text = LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", text))
        return str(text).replace("{", "").replace("}", "")


def sources_of(dataset: Dataset) -> list[Source]:
    return _split(Origin.objects.filter(dataset=dataset).values_list("bibliography", flat=True).first() or "")


@transaction.atomic
def add_sources(scope: Scope, bibtex: str) -> list[str]:
    """Returns the new keys. An entry that is there already, letter for letter, is passed over."""
    origin = _origin_to_change(scope)
    present = {source.key.casefold(): source for source in _split(origin.bibliography)}
    new = [source for source in _checked(bibtex) if present.get(source.key.casefold()) != source]
    for source in new:
        if source.key.casefold() in present:
            raise InputError(f"The bibliography has another entry {source.key} already. Give this one a new key.")
    if new:
        origin.bibliography = "\n\n".join([origin.bibliography.rstrip(), *(one.bibtex for one in new)]).lstrip() + "\n"
        origin.save(update_fields=["bibliography"])
    return [source.key for source in new]


@transaction.atomic
def correct_source(scope: Scope, key: str, seen: str, bibtex: str) -> None:
    """`seen` is the entry's text when it was opened. The key stays, since citations name it."""
    scope.require(Role.CURATOR)
    origin = _origin_to_change(scope)
    old = next((source for source in _split(origin.bibliography) if source.key == key), None)
    if old is None or old.bibtex.split() != seen.split():
        raise Conflict(f"The entry {key} has been changed since you opened it.")
    new = _checked(bibtex, allowed_key=key)
    if [source.key for source in new] != [key]:
        raise InputError(f"Give one entry, with the key {key}: citations name it.")
    origin.bibliography = origin.bibliography.replace(old.bibtex, new[0].bibtex, 1)
    origin.save(update_fields=["bibliography"])


def _origin_to_change(scope: Scope) -> Origin:
    if not scope.can_edit_words:
        raise PermissionDenied("You may read the bibliography, but not change it.")
    if not lock_dataset(scope.dataset).ready:
        raise Conflict("The dataset is still being imported.")
    return Origin.objects.only("bibliography").get(dataset=scope.dataset)


def _split(bibtex: str) -> list[Source]:
    return [Source(key, text.strip()) for key, text in split_entries(bibtex)]


def _checked(bibtex: str, allowed_key: str = "") -> list[Source]:
    if len(bibtex) > MAX_ADDED_LENGTH:
        raise InputError(f"Add up to {MAX_ADDED_LENGTH:,} characters of BibTeX at a time.")
    sources = _split(bibtex.replace("\r\n", "\n").removeprefix("\ufeff"))
    if not sources:
        raise InputError("That holds no BibTeX entry. One begins like this: @book{Key2020,")
    for source in sources:
        if source.key != allowed_key and not KEY.fullmatch(source.key):
            raise InputError(f"The key {source.key} cannot be exported: use the letters A to Z, digits, - and _.")
    if list(_parse("\n".join(source.bibtex for source in sources))) != [source.key for source in sources]:
        raise InputError("Begin each entry on a line of its own, and check that its braces are closed.")
    return sources


def _parse(bibtex: str) -> dict[str, object]:
    """With the parser that CLDF's own tools use, so that an export stays valid."""
    from simplepybtex.database import parse_string
    from simplepybtex.exceptions import PybtexError

    try:
        return dict(parse_string(bibtex, bib_format="bibtex").entries)
    except PybtexError as error:
        raise InputError(f"That is not valid BibTeX: {error}") from error
