"""What the list of languages and the list of concepts have in common."""

from django.db.models import Max, QuerySet

from annotation.history.draft import Draft
from annotation.wordlists.models import Concept, Language
from annotation.wordlists.words import MAX_TYPED_LENGTH, typed
from engine.errors import InputError


def checked_name(name: str, others: QuerySet[Language] | QuerySet[Concept]) -> str:
    """Tables tell languages and concepts apart by their names alone, so a new name must be unused."""
    noun = others.model.__name__.lower()
    if not 0 < len(name := typed(name)) <= MAX_TYPED_LENGTH:
        raise InputError(f"A {noun} needs a name of up to {MAX_TYPED_LENGTH} letters.")
    if others.filter(name=name).exists():
        raise InputError(f"There is a {noun} called “{name}” already.")
    return name


def next_position(rows: QuerySet[Language] | QuerySet[Concept]) -> int:
    return int(rows.aggregate(last=Max("position", default=-1))["last"]) + 1


def remove_with_words(draft: Draft, owner: Language | Concept) -> str:
    """The words keep their judgments, which come back with them. Returns how many went, in words."""
    forms = list(owner.forms.defer("extra", "sources"))
    for row in (*forms, owner):
        draft.remove(row)
    return f" and its {len(forms)} word{'s' * (len(forms) != 1)}" if forms else ""
