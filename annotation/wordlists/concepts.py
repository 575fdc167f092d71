"""Adding, correcting and removing concepts."""

import re

from annotation.access.scope import Scope
from annotation.history.editing import editing
from annotation.wordlists.lists import add_entry, correct_entry, remove_entry
from annotation.wordlists.models import Concept
from annotation.wordlists.words import typed
from engine.errors import InputError


def add_concept(scope: Scope, name: str, concepticon_id: str = "") -> Concept:
    with editing(scope, "add concept") as draft:
        concept = Concept(name=name, concepticon_id=_checked_concepticon_id(concepticon_id))
        add_entry(draft, concept)
    return concept


def correct_concept(scope: Scope, concept_id: int, version: int | None, **given: str) -> Concept:
    """Any of `name` and `concepticon_id`."""
    return correct_entry(scope, Concept, concept_id, version, given, {"concepticon_id": _checked_concepticon_id})


def remove_concept(scope: Scope, concept_id: int, version: int | None) -> None:
    remove_entry(scope, Concept, concept_id, version)


def _checked_concepticon_id(text: str) -> str:
    number = typed(text)
    if number and not re.fullmatch(r"[0-9]{1,9}", number):
        raise InputError(f"“{number}” is no Concepticon ID: those are numbers.")
    return number
