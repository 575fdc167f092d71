"""Undo and redo. Each person has a stack of their own in each layer, which the log itself holds."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Max, QuerySet

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.detection.models import Proposal
from annotation.errors import Conflict
from annotation.history.clashes import clashes_with_later_work
from annotation.history.draft import TABLES, Draft
from annotation.history.editing import editing
from annotation.history.models import REDO, UNDO, Change, Edit
from annotation.wordlists.tracked import Tracked
from engine.errors import InputError


def undo_last(scope: Scope, *, key: str | None = None) -> Edit:
    with editing(scope, UNDO, key=key) as draft:
        edit = _own_edits(scope).filter(reverted_by=None).exclude(kind=UNDO).first()
        if edit is None:
            raise InputError("There is nothing to undo.")
        _revert(draft, edit)
    return _saved(draft)


def redo_last(scope: Scope, *, key: str | None = None) -> Edit:
    with editing(scope, REDO, key=key) as draft:
        edits = _own_edits(scope)
        newest_work = edits.filter(reverts=None).aggregate(number=Max("number", default=0))["number"]
        edit = edits.filter(kind=UNDO, reverted_by=None, number__gt=newest_work).first()
        if edit is None:
            raise InputError("There is nothing to redo.")
        _revert(draft, edit)
    return _saved(draft)


def undo_edit(scope: Scope, edit: Edit) -> Edit:
    """Undo one edit from anywhere in the history. Someone else's takes a curator."""
    if edit.author_id != scope.user.pk:
        scope.require(Role.CURATOR)
    with editing(scope.in_layer(edit.layer_id), REDO if edit.kind == UNDO else UNDO) as draft:
        if Edit.objects.filter(reverts=edit).exists():
            raise Conflict("That has been undone already.")
        _revert(draft, edit)
    return _saved(draft)


def rows_of(changes: Iterable[Change]) -> dict[tuple[str, int], Tracked]:
    wanted = defaultdict(set)
    for change in changes:
        wanted[change["table"]].add(change["id"])
    return {
        (table, pk): row for table, pks in wanted.items() for pk, row in TABLES[table].all_objects.in_bulk(pks).items()
    }


def _own_edits(scope: Scope) -> QuerySet[Edit]:
    return Edit.objects.filter(dataset=scope.dataset, layer=scope.layer, author=scope.user).order_by("-number")


def _saved(draft: Draft) -> Edit:
    if draft.saved is None:
        raise Conflict("That has been put back already.")
    return draft.saved


def _revert(draft: Draft, edit: Edit) -> None:
    subject = edit.summary.partition(": ")[2] if edit.reverts_id else edit.summary
    refusal = Conflict(f"“{subject}” cannot be {draft.kind}ne, because what it changed has been changed again since.")
    rows, pruned = rows_of(edit.changes), _pruned_proposals(edit)
    for change in edit.changes:
        row = rows[change["table"], change["id"]]
        if any(getattr(row, name) != value for name, value in change["after"].items() if name != "proposal_id"):
            raise refusal
        before = change["before"]
        if before.get("proposal_id") in pruned:
            before = before | {"proposal_id": None}
        draft.update(row, **before)
    if clashes_with_later_work(draft, edit):
        raise refusal
    draft.reverts = edit
    draft.summary = f"{'Undid' if draft.kind == UNDO else 'Redid'}: {subject}"


def _pruned_proposals(edit: Edit) -> set[int]:
    """A proposal is kept only while a judgment names it, and the edit may have moved the last of those."""
    named = {pk for change in edit.changes if (pk := change["before"].get("proposal_id"))}
    return named - set(Proposal.objects.filter(pk__in=named).values_list("pk", flat=True))
