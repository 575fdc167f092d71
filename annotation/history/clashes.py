"""When an undo would be wrong, though nobody has changed its own rows since."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import QuerySet

from annotation.history.draft import Draft
from annotation.history.models import REDO, UNDO, Change, Edit, Touch
from annotation.review.models import Judgment, Loan, Sheet, Status


@dataclass(slots=True)
class _Effects:
    """What some changes do to words, by the ids of their forms."""

    marked: set[tuple[str, int, int]] = field(default_factory=set)  # a new judgment or loan: its table, layer and form
    sliced: set[int] = field(default_factory=set)
    segmented: set[int] = field(default_factory=set)


def clashes_with_later_work(draft: Draft, edit: Edit) -> bool:
    """Whether reverting it would hide later work, judge a word twice, misplace a slice, or approve what nobody saw."""
    later = _standing_since(edit)
    approved = [
        sheet.concept_id for sheet, change in draft.changed(Sheet) if change["after"].get("status") == Status.APPROVED
    ]
    if approved and later.filter(pk__in=_touching(approved), layer=edit.layer_id).exists():
        return True
    own = _effects(draft.changes)
    hidden = {(one["table"], one["id"]) for one in draft.changes if one["after"].get("removed")}
    if own == _Effects() and not hidden:
        return False
    concepts = edit.touches.filter(subject=Touch.Subject.CONCEPT).values_list("subject_id", flat=True)
    logs = later.filter(pk__in=_touching(concepts)).values_list("changes", flat=True)
    changes = [change for log in logs for change in log]
    if any((change["table"], change["id"]) in hidden for change in changes):
        return True
    theirs = _effects(changes)
    return bool(own.marked & theirs.marked or own.sliced & theirs.segmented or own.segmented & theirs.sliced)


def _standing_since(edit: Edit) -> QuerySet[Edit]:
    """Later edits that still have an effect: an edit and its undo cancel out."""
    later = Edit.objects.filter(dataset=edit.dataset_id, number__gt=edit.number, reverted_by=None)
    if edit.kind == UNDO:
        later = later.exclude(author=edit.author_id, kind=REDO)  # the redos that led back up to this one
    return later.exclude(kind=UNDO, reverts__number__gt=edit.number)


def _touching(concepts: Iterable[int]) -> Iterable[int]:
    return Touch.objects.filter(subject=Touch.Subject.CONCEPT, subject_id__in=concepts).values_list("edit", flat=True)


def _effects(changes: list[Change]) -> _Effects:
    def given(table: str, name: str) -> set[int]:
        return {one["id"] for one in changes if one["table"] == table and name in one["after"]}

    def brought(table: str) -> set[int]:
        return {one["id"] for one in changes if one["table"] == table and one["after"].get("removed") is False}

    effects, added = _Effects(segmented=given("form", "segments")), brought("judgment")
    judgments = Judgment.all_objects.filter(pk__in=added | given("judgment", "span"))
    for pk, layer, form, span in judgments.values_list("pk", "layer", "form", "span"):
        if pk in added:
            effects.marked.add(("judgment", layer, form))
        if span:
            effects.sliced.add(form)
    loans = Loan.all_objects.filter(pk__in=brought("loan"))
    effects.marked.update(("loan", layer, form) for layer, form in loans.values_list("layer", "form"))
    return effects
