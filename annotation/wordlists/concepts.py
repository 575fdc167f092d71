"""Adding, correcting and removing concepts."""

import re

from django.shortcuts import get_object_or_404

from annotation.access.scope import Scope
from annotation.history.draft import Draft
from annotation.history.editing import editing
from annotation.wordlists.lists import checked_name, next_position, remove_with_words
from annotation.wordlists.models import Concept
from annotation.wordlists.words import typed
from engine.errors import InputError


def add_concept(scope: Scope, name: str, concepticon_id: str = "") -> Concept:
    with editing(scope, "add concept") as draft:
        concepts = scope.dataset.concepts.all()
        concept = Concept(
            dataset=scope.dataset,
            name=checked_name(name, concepts),
            concepticon_id=_checked_concepticon_id(concepticon_id),
            position=next_position(concepts),
        )
        draft.create([concept])
        draft.summary = f"Added the concept “{concept.name}”"
    return concept


def correct_concept(
    scope: Scope,
    concept_id: int,
    version: int | None,
    *,
    name: str | None = None,
    concepticon_id: str | None = None,
) -> Concept:
    """`None` leaves a field as it is."""
    with editing(scope, "correct concept") as draft:
        concept = _concept_to_change(draft, concept_id, version)
        draft.summary = f"Corrected the concept “{concept.name}”"
        if name is not None and typed(name) != typed(concept.name):
            draft.update(concept, name=checked_name(name, scope.dataset.concepts.all()))
        if concepticon_id is not None and concepticon_id != concept.concepticon_id:
            draft.update(concept, concepticon_id=_checked_concepticon_id(concepticon_id))
    return concept


def remove_concept(scope: Scope, concept_id: int, version: int | None) -> None:
    """With its words."""
    with editing(scope, "remove concept") as draft:
        concept = _concept_to_change(draft, concept_id, version)
        draft.summary = f"Removed the concept “{concept.name}”{remove_with_words(draft, concept)}"


def _concept_to_change(draft: Draft, concept_id: int, version: int | None) -> Concept:
    concept: Concept = get_object_or_404(draft.dataset.concepts, pk=concept_id)
    draft.expect(concept, version, f"“{concept.name}”")
    return concept


def _checked_concepticon_id(text: str) -> str:
    number = typed(text)
    if number and not re.fullmatch(r"[0-9]{1,9}", number):
        raise InputError(f"“{number}” is no Concepticon ID: those are numbers.")
    return number
