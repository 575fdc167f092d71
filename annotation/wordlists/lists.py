"""What the list of languages and the list of concepts have in common."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from django.db.models import Max
from django.shortcuts import get_object_or_404

from annotation.access.scope import Scope
from annotation.history.draft import Draft
from annotation.history.editing import editing
from annotation.wordlists.models import Concept, Form, Language
from annotation.wordlists.words import MAX_TYPED_LENGTH, typed
from engine.errors import InputError

Entry = TypeVar("Entry", Language, Concept)
Checks = Mapping[str, Callable[[str], str]]  # for each field but the name: gives the value to store, or refuses it


def add_entry(draft: Draft, entry: Entry) -> None:
    """At the end of its list."""
    model = type(entry)
    entry.dataset, entry.name = draft.dataset, _checked_name(draft, model, entry.name)
    last = model.objects.filter(dataset=draft.dataset).aggregate(last=Max("position", default=-1))["last"]
    entry.position = last + 1
    draft.create([entry])
    draft.summary = f"Added the {_noun(model)} {_label(entry)}"


def correct_entry(
    scope: Scope, model: type[Entry], entry_id: int, version: int | None, given: Mapping[str, str], checks: Checks
) -> Entry:
    """A value that stays is not checked, since a file may have brought one that nobody could type."""
    with editing(scope, f"correct {_noun(model)}") as draft:
        entry = _entry_to_change(draft, model, entry_id, version)
        draft.summary = f"Corrected the {_noun(model)} {_label(entry)}"
        for field, text in given.items():
            if typed(text) != typed(getattr(entry, field)):
                value = _checked_name(draft, model, text) if field == "name" else checks[field](text)
                draft.update(entry, **{field: value})
    return entry


def remove_entry(scope: Scope, model: type[Entry], entry_id: int, version: int | None) -> None:
    """With its words. They keep their judgments, which come back with them."""
    with editing(scope, f"remove {_noun(model)}") as draft:
        entry = _entry_to_change(draft, model, entry_id, version)
        forms: list[Form] = list(entry.forms.defer("extra", "sources"))
        for row in (*forms, entry):
            draft.remove(row)
        words = f" and its {len(forms)} word{'s' * (len(forms) != 1)}" if forms else ""
        draft.summary = f"Removed the {_noun(model)} {_label(entry)}{words}"


def _entry_to_change(draft: Draft, model: type[Entry], entry_id: int, version: int | None) -> Entry:
    entry = get_object_or_404(model, dataset=draft.dataset, pk=entry_id)
    draft.expect(entry, version, _label(entry))
    return entry


def _checked_name(draft: Draft, model: type[Entry], name: str) -> str:
    """Tables tell languages and concepts apart by their names alone, so a new name must be unused."""
    if not 0 < len(name := typed(name)) <= MAX_TYPED_LENGTH:
        raise InputError(f"A {_noun(model)} needs a name of up to {MAX_TYPED_LENGTH} letters.")
    if model.objects.filter(dataset=draft.dataset, name=name).exists():
        raise InputError(f"There is a {_noun(model)} called “{name}” already.")
    return name


def _noun(model: type[Entry]) -> str:
    return model.__name__.lower()


def _label(entry: Entry) -> str:
    return f"“{entry.name}”" if isinstance(entry, Concept) else entry.name
