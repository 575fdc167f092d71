"""A cognate set apart from any one concept."""

from collections.abc import Sequence

from django.shortcuts import get_object_or_404

from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.history.editing import editing
from annotation.review.models import CognateSet
from annotation.wordlists.citations import checked_citations
from annotation.wordlists.words import typed


def living_heir(scope: Scope, set_id: int) -> CognateSet:
    """The set itself or, if it has been merged, the one that holds its words now. That may have been removed."""
    found: CognateSet = get_object_or_404(CognateSet.all_objects, layer=scope.layer, pk=set_id)
    passed = {found.pk}
    while found.removed and found.merged_into and found.merged_into.pk not in passed:
        found = found.merged_into
        passed.add(found.pk)
    return found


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
        if note is not None:
            draft.update(found, note=note)
        if sources is not None:
            draft.update(found, sources=checked_citations(scope.dataset, sources, found.sources))
    return found
