"""Undo and redo. Each person has a stack of their own in each layer, which the log itself holds."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from django.db.models import Max, QuerySet

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.detection.models import Proposal
from annotation.errors import Conflict
from annotation.history.draft import TABLES, Draft
from annotation.history.editing import editing
from annotation.history.models import Change, Edit
from annotation.review.models import Judgment, Loan, Sheet, Status
from annotation.wordlists.tracked import Tracked
from engine.errors import InputError

UNDO, REDO = "undo", "redo"

Mark = TypeVar("Mark", Judgment, Loan)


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


def undo_edit(scope: Scope, edit: Edit, *, key: str | None = None) -> Edit:
    """Undo one edit from anywhere in the history. Someone else's takes a curator."""
    if edit.author_id != scope.user.pk:
        scope.require(Role.CURATOR)
    with editing(scope.in_layer(edit.layer_id), REDO if edit.kind == UNDO else UNDO, key=key) as draft:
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
    if _judged_anew(draft, edit) or _approves_later_work(draft, edit):
        raise refusal
    draft.reverts = edit
    draft.summary = f"{'Undid' if draft.kind == UNDO else 'Redid'}: {subject}"


def _pruned_proposals(edit: Edit) -> set[int]:
    """A proposal is kept only while a judgment names it, and the edit may have moved the last of those."""
    named = {pk for change in edit.changes if (pk := change["before"].get("proposal_id"))}
    return named - set(Proposal.objects.filter(pk__in=named).values_list("pk", flat=True))


def _judged_anew(draft: Draft, edit: Edit) -> bool:
    """Whether a judgment or loan that would come back has a successor."""
    return _has_successor(draft, edit, Judgment) or _has_successor(draft, edit, Loan)


def _has_successor(draft: Draft, edit: Edit, model: type[Mark]) -> bool:
    forms = {row.form_id for row, change in draft.changed(model) if change["after"].get("removed") is False}
    return (
        bool(forms) and model.objects.filter(layer=edit.layer_id, created_in__gt=edit.number, form__in=forms).exists()
    )


def _approves_later_work(draft: Draft, edit: Edit) -> bool:
    """Whether an approval would come back on a concept that has been edited since."""
    approved = [
        sheet.concept_id for sheet, change in draft.changed(Sheet) if change["after"].get("status") == Status.APPROVED
    ]
    standing = Edit.objects.filter(layer=edit.layer_id, number__gt=edit.number, reverted_by=None)
    if edit.kind == UNDO:
        standing = standing.exclude(author=edit.author_id, kind=REDO)  # the redos that led back up to this one
    touching = standing.exclude(kind=UNDO).filter(touches__subject="concept", touches__subject_id__in=approved)
    return bool(approved) and touching.exists()
