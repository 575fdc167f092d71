"""Who sees and may change what. Pages, the API and exports all ask here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from annotation.access.models import Membership, Role
from annotation.accounts.models import User
from annotation.prepared import prepared, prepared_values
from annotation.wordlists.models import Dataset, Layer


def visible_datasets(user: User) -> QuerySet[Dataset]:
    return Dataset.objects.filter(memberships__user=user, deleted=None)


def visible_layers(user: User, dataset: Dataset) -> QuerySet[Layer]:
    """Whatever stems from a layer (judgments, edits, runs, proposals, jobs) is as private as that layer."""
    return Layer.objects.filter(Q(sealed=False) | Q(owner=user), dataset=dataset)


@dataclass(frozen=True, slots=True)
class Scope:
    """A member at work in one layer of a dataset."""

    user: User
    dataset: Dataset
    layer: Layer
    role: Role
    blind: Mapping[int, int] = field(default_factory=dict)  # the user's sealed layer for each concept of an open round

    @property
    def hidden(self) -> frozenset[int]:
        """The concepts that the user is judging blind, and so is to see in no other layer."""
        return frozenset(() if self.layer.sealed else self.blind)

    @property
    def blind_layer(self) -> int | None:
        """That of the oldest open round in which the user takes part."""
        return min(self.blind.values(), default=None)

    def require_sight_of(self, concept_id: int | None) -> None:
        if concept_id in self.blind and not self.layer.sealed:
            raise PermissionDenied("You are judging this concept blind, so it is hidden here until the round closes.")

    def require(self, role: Role) -> None:
        if self.role < role:
            raise PermissionDenied(f"This needs the role of {role.label.lower()}; yours is {self.role.label.lower()}.")

    @property
    def can_edit(self) -> bool:
        if self.layer.kind == Layer.Kind.BLIND:
            return self.layer.sealed and self.role >= Role.ANNOTATOR
        return self.role >= (Role.ANNOTATOR if self.layer.kind == Layer.Kind.TEAM else Role.CURATOR)

    @property
    def can_edit_words(self) -> bool:
        """Words are shared by all layers, so a change made in a blind one would show through."""
        return self.can_edit and not self.layer.sealed

    @property
    def can_comment(self) -> bool:
        """In a closed round's layers too, where a mention may wait for its answer."""
        return self.role >= Role.ANNOTATOR

    @property
    def can_curate(self) -> bool:
        return self.role >= Role.CURATOR

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER

    @property
    def layers(self) -> QuerySet[Layer]:
        return visible_layers(self.user, self.dataset)

    def in_layer(self, layer_id: int) -> "Scope":
        return replace(self, layer=get_object_or_404(self.layers, pk=layer_id))

    def url(self, name: str, *args: object, **query: object) -> str:
        """The address of one of the dataset's pages, in this layer."""
        if self.layer.kind != Layer.Kind.TEAM:
            query.setdefault("layer", self.layer.pk)
        given = {key: str(value) for key, value in query.items() if value not in (None, "")}
        return reverse(name, args=[self.dataset.pk, *args], query=given)


def open_scope(user: User, dataset_id: int, role: Role = Role.VIEWER, layer_id: int | str | None = None) -> Scope:
    """To a stranger, a dataset does not exist."""
    memberships = _membership(user.pk, dataset_id)
    datasets, teams = _dataset(dataset_id), _team_layer(dataset_id)
    if not (memberships and datasets and teams):
        raise Http404("There is no such dataset.")
    dataset = datasets[0]
    try:
        layer = visible_layers(user, dataset).get(pk=layer_id) if layer_id else teams[0]
    except (Layer.DoesNotExist, ValueError) as error:
        raise Http404("There is no such layer.") from error
    scope = Scope(user, dataset, layer, Role(memberships[0].role), dict(_blind_concepts(user.pk, dataset_id)))
    scope.require(role)
    return scope


@prepared
def _membership(user: int, dataset: int) -> QuerySet[Membership]:
    return Membership.objects.filter(user=user, dataset=dataset, dataset__deleted=None)


@prepared
def _dataset(dataset: int) -> QuerySet[Dataset]:
    return Dataset.objects.filter(pk=dataset)


@prepared
def _team_layer(dataset: int) -> QuerySet[Layer]:
    return Layer.objects.filter(dataset=dataset, kind=Layer.Kind.TEAM)


@prepared_values
def _blind_concepts(user: int, dataset: int) -> QuerySet[Layer, tuple[int, int]]:
    return (
        Layer.objects.filter(dataset=dataset, sealed=True, owner=user)
        .order_by("-pk")
        .values_list("sheets__concept", "pk")
    )
