"""A cognate set apart from any one concept."""

from collections.abc import Collection, Hashable, Sequence
from functools import lru_cache

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.history.editing import editing
from annotation.review.models import CognateSet
from annotation.wordlists.models import Dataset, Layer, Origin
from annotation.wordlists.words import typed, write_notes
from engine.formats.cldf.carried import rows_about_sets


def describe_set(
    scope: Scope,
    set_id: int,
    version: int | None,
    *,
    proto_form: str | None = None,
    note: str | None = None,
    sources: Sequence[str] | None = None,
) -> CognateSet:
    """`None` leaves a field as it is."""
    with editing(scope, "describe set") as draft:
        found: CognateSet = get_object_or_404(CognateSet.all_objects, layer=scope.layer, pk=set_id)
        draft.expect(found, version, f"Set {found.identifier}")
        if found.removed:
            raise Conflict(f"Set {found.identifier} has been merged or removed.")
        draft.summary = f"Described set {found.identifier}"
        if proto_form is not None:
            draft.update(found, proto_form=typed(proto_form))
        write_notes(draft, found, note, sources)
    return found


def absorbed_by(heir: CognateSet) -> list[CognateSet]:
    """The sets that were merged into this one, directly or by way of others."""
    found: dict[int, CognateSet] = {}
    heirs = [heir.pk]
    while newer := list(
        CognateSet.all_objects.filter(merged_into__in=heirs, removed=True).exclude(pk__in=found).order_by("pk")
    ):
        found |= {one.pk: one for one in newer}
        heirs = [one.pk for one in newer]
    return list(found.values())


def source_rows(dataset: Dataset, cognate_set: CognateSet) -> list[tuple[str, dict[str, str]]]:
    """What the uploaded file says of a set besides: its other columns, and the rows of other tables, under a title."""
    rows = [(f"Set {cognate_set.identifier}", cognate_set.extra)] if cognate_set.extra else []
    referring = _rows_about_sets(dataset.pk, dataset.history_key) if cognate_set.created_in == 0 else {}
    return rows + [
        (f"Set {cognate_set.identifier} in {table}", cells)
        for table, cells in referring.get(cognate_set.identifier, [])
    ]


@lru_cache(maxsize=4)
def _rows_about_sets(dataset_id: int, history_key: Hashable) -> dict[str, list[tuple[str, dict[str, str]]]]:
    return rows_about_sets(Origin.objects.values_list("carried", flat=True).get(dataset=dataset_id))


def hidden_sets(layer: Layer, concepts: Collection[int]) -> QuerySet[CognateSet]:
    """Those that have all their words under these concepts."""
    inside = layer.judgments.filter(form__concept__in=concepts).values("cognate_set")
    outside = layer.judgments.filter(cognate_set__in=inside).exclude(form__concept__in=concepts).values("cognate_set")
    return layer.sets.filter(pk__in=inside).exclude(pk__in=outside)
