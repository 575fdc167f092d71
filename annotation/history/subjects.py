"""What a history is about: the dataset, a concept, a word or a set."""

from dataclasses import dataclass
from typing import Literal

from django.shortcuts import get_object_or_404

from annotation.access.scope import Scope
from annotation.review.models import CognateSet
from annotation.wordlists.models import Concept, Form

Kind = Literal["dataset", "concept", "word", "set"]


@dataclass(frozen=True, slots=True)
class Subject:
    kind: Kind
    pk: int
    title: str
    created_in: int = 0
    removed: bool = False
    concept_id: int | None = None  # of a concept or a word


def find_subject(scope: Scope, kind: Kind, pk: int | None = None) -> Subject:
    """Removed ones too: their history is the way to bring them back."""
    if kind == "concept":
        concept = get_object_or_404(Concept.all_objects, dataset=scope.dataset, pk=pk)
        scope.require_sight_of(concept.pk)
        return Subject(kind, concept.pk, f"“{concept.name}”", concept.created_in, concept.removed, concept.pk)
    if kind == "word":
        form = get_object_or_404(Form.all_objects.select_related("language", "concept"), dataset=scope.dataset, pk=pk)
        scope.require_sight_of(form.concept_id)
        title = f"{form.language.name} {form.text} ‘{form.concept.name}’"
        return Subject(kind, form.pk, title, form.created_in, form.removed, form.concept_id)
    if kind == "set":
        found = get_object_or_404(CognateSet.all_objects, layer=scope.layer, pk=pk)
        return Subject(kind, found.pk, f"set {found.identifier}", found.created_in, found.removed)
    return Subject(kind, scope.dataset.pk, "the dataset")
