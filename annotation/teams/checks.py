"""What the team's services ask of their arguments."""

import unicodedata
from collections.abc import Collection
from dataclasses import replace

from django.db.models import QuerySet

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.wordlists.models import Concept, Layer
from engine.errors import InputError

MAX_PROSE_LENGTH = 10_000


def in_team_layer(scope: Scope) -> Scope:
    if scope.layer.kind == Layer.Kind.TEAM:
        return scope
    return replace(scope, layer=scope.layers.get(kind=Layer.Kind.TEAM))


def checked_text(text: str, name: str, limit: int = MAX_PROSE_LENGTH, *, required: bool = True) -> str:
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\0", "").strip())
    if required and not text:
        raise InputError(f"The {name} is missing.")
    if len(text) > limit:
        raise InputError(f"The {name} may have up to {limit:,} letters.")
    return text


def annotators(scope: Scope) -> QuerySet[User]:
    """The members who may judge."""
    members = User.objects.filter(memberships__dataset=scope.dataset, memberships__role__gte=Role.ANNOTATOR)
    return members.filter(is_active=True).order_by("username")


def chosen_annotators(scope: Scope, user_ids: Collection[int]) -> list[User]:
    wanted = set(user_ids)
    people = [user for user in annotators(scope) if user.pk in wanted]
    if len(people) < len(wanted):
        raise InputError("Only an annotator, curator or owner of this dataset can be given work in it.")
    return people


def chosen_concepts(scope: Scope, concept_ids: Collection[int]) -> list[Concept]:
    wanted = set(concept_ids)
    concepts = [concept for concept in scope.dataset.concepts.defer("extra") if concept.pk in wanted]
    if not wanted:
        raise InputError("Choose at least one concept.")
    if len(concepts) < len(wanted):
        raise InputError("One of these concepts is not in this dataset.")
    return concepts
