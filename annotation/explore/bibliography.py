"""The dataset's BibTeX entries."""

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
from engine.formats.bibliography import Bibliography, Entry, reference, with_entries

MAX_ADDED_LENGTH = 1_000_000
UNCITABLE = re.compile(r"[\[\];]")  # CLDF's citations are Key[pages];Other


@dataclass(frozen=True, slots=True)
class Source:
    """It is parsed only when it is shown, as a bibliography may be long."""

    key: str
    bibtex: str
    start: int
    bibliography: Bibliography
    place: int

    @property
    def entry(self) -> Entry | None:
        """None for a faulty one, which an upload may have brought."""
        try:
            return self.bibliography.read(self.place)
        except InputError:
            return None

    @property
    def reference(self) -> str:
        """As in a list of references; empty where the entry cannot be read."""
        return reference(entry) if (entry := self.entry) else ""


def sources_of(dataset: Dataset) -> list[Source]:
    return _split(Origin.objects.filter(dataset=dataset).values_list("bibliography", flat=True).first() or "")


@transaction.atomic
def add_sources(scope: Scope, bibtex: str) -> list[str]:
    """Returns the new keys. An entry that is there already, with the same values, is passed over."""
    origin = _origin_to_change(scope)
    present = {source.key.casefold(): source for source in _split(origin.bibliography)}
    new: dict[str, Entry] = {}
    for entry in _read(bibtex, origin):
        key = entry.key.casefold()
        if UNCITABLE.search(key):
            raise InputError(f"The key {entry.key} cannot be cited: leave out [, ] and ;.")
        if key in present:
            if present[key].entry != entry:
                raise InputError(f"The bibliography has another entry {entry.key} already. Give this one a new key.")
        elif new.setdefault(key, entry) != entry:
            raise InputError(f"That is not valid BibTeX: two entries have the key {entry.key}.")
    if new:
        origin.bibliography = with_entries(origin.bibliography, [entry.text for entry in new.values()])
        origin.save(update_fields=["bibliography"])
    return [entry.key for entry in new.values()]


@transaction.atomic
def correct_source(scope: Scope, key: str, seen: str, bibtex: str) -> None:
    """`seen` is the entry's text when it was opened. The key stays, since citations name it."""
    scope.require(Role.CURATOR)
    origin = _origin_to_change(scope)
    old = next((source for source in _split(origin.bibliography) if source.key == key), None)
    if old is None or old.bibtex.split() != seen.split():
        raise Conflict(f"The entry {key} has been changed since you opened it.")
    new = _read(bibtex, origin)
    if [entry.key for entry in new] != [key]:
        raise InputError(f"Give one entry, with the key {key}: citations name it.")
    text = origin.bibliography
    origin.bibliography = text[: old.start] + new[0].text + text[old.start + len(old.bibtex) :]
    origin.save(update_fields=["bibliography"])


def _origin_to_change(scope: Scope) -> Origin:
    if not scope.can_edit_words:
        raise PermissionDenied("You may read the bibliography, but not change it.")
    if not lock_dataset(scope.dataset).ready:
        raise Conflict("The dataset is still being imported.")
    return Origin.objects.only("bibliography").get(dataset=scope.dataset)


def _split(bibtex: str) -> list[Source]:
    bibliography = Bibliography(bibtex)
    entries = bibliography.entries.items()
    return [Source(block.key, block.text, block.start, bibliography, place) for place, block in entries if block.key]


def _read(bibtex: str, origin: Origin) -> list[Entry]:
    if len(bibtex) > MAX_ADDED_LENGTH:
        raise InputError(f"Add up to {MAX_ADDED_LENGTH:,} characters of BibTeX at a time.")
    given = Bibliography(bibtex.replace("\r\n", "\n"), after=origin.bibliography)
    if not given.entries:
        raise InputError("That holds no BibTeX entry. One begins like this: @book{Key2020,")
    return [given.read(place) for place in given.entries]
