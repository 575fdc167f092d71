"""The edits of a subject, each with the changes that concern it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from annotation.access.scope import Scope
from annotation.history.models import Change, Edit, Touch
from annotation.history.selectors import visible_edits, without_hidden
from annotation.history.subjects import Subject
from annotation.history.wording import Line, Teller, in_telling_order
from annotation.review.models import CognateSet, Judgment, Loan, Sheet, in_layer
from annotation.wordlists.models import Form

Step = tuple[Edit, list[Change]]

CHANGES_TOLD = 60  # of each edit in a list


@dataclass(frozen=True, slots=True)
class Entry:
    edit: Edit
    lines: list[Line]
    has_more: bool
    undone_by: int | None  # the number of that edit
    can_undo: bool

    @property
    def size(self) -> int:
        return sum(len(line.subjects) for line in self.lines)


def steps_of(scope: Scope, subject: Subject) -> list[Step]:
    """Of a concept, a word or a set, newest first. An edit made in another layer counts for its changes to words."""
    if subject.kind == "set":
        return list(_steps_of_set(subject.pk, _touching(scope, Touch.Subject.SET, subject.pk)))
    rows = _rows_of(scope, subject)
    steps = (
        (edit, [change for change in edit.changes if (change["table"], change["id"]) in rows])
        for edit in _touching(scope, Touch.Subject.CONCEPT, subject.concept_id or 0)
    )
    return [(edit, changes) for edit, changes in steps if changes]


def entries_of(scope: Scope, steps: Sequence[Step], limit: int = CHANGES_TOLD) -> list[Entry]:
    told = [(edit, in_telling_order(changes)) for edit, changes in steps]
    teller = Teller(scope, [change for _, changes in told for change in changes[:limit]])
    undos = dict(Edit.objects.filter(reverts__in=[edit.pk for edit, _ in told]).values_list("reverts_id", "number"))
    return [
        Entry(
            edit,
            teller.lines(changes[:limit]),
            has_more=len(changes) > limit,
            undone_by=undos.get(edit.pk),
            can_undo=edit.pk not in undos and _may_undo(scope, edit),
        )
        for edit, changes in told
    ]


def _may_undo(scope: Scope, edit: Edit) -> bool:
    return scope.can_edit and edit.layer_id == scope.layer.pk and (scope.can_curate or edit.author_id == scope.user.pk)


def _touching(scope: Scope, subject: Touch.Subject, subject_id: int) -> QuerySet[Edit]:
    touches = Touch.objects.filter(subject=subject, subject_id=subject_id)
    return without_hidden(scope, visible_edits(scope)).filter(pk__in=touches.values("edit")).order_by("-number")


def _rows_of(scope: Scope, subject: Subject) -> set[tuple[str, int]]:
    forms = Form.all_objects.filter(concept=subject.concept_id)
    if subject.kind == "word":
        forms = forms.filter(pk=subject.pk)
    rows = {("form", pk) for pk in forms.values_list("pk", flat=True)}
    judgments = Judgment.all_objects.filter(in_layer(scope.layer.pk), form__in=forms)
    own = dict(judgments.values_list("pk", "cognate_set_id"))
    rows |= {("judgment", pk) for pk in own}
    rows |= {("loan", loan.pk) for loan in Loan.all_objects.filter(form__in=forms, layer=scope.layer)}
    if subject.kind == "concept":
        absorbed = CognateSet.all_objects.filter(merged_into__in=own.values()).values_list("pk", flat=True)
        rows |= {("concept", subject.pk), *(("cognateset", set_id) for set_id in (*own.values(), *absorbed))}
        rows |= {("sheet", sheet.pk) for sheet in Sheet.objects.filter(concept=subject.pk, layer=scope.layer)}
    return rows


def _steps_of_set(set_id: int, edits: QuerySet[Edit]) -> Iterator[Step]:
    """Going back in time, keeps track of which judgments were in the set."""
    members = set(Judgment.all_objects.filter(cognate_set=set_id).values_list("pk", flat=True))
    for edit in edits:
        changes = []
        for change in edit.changes:
            if change["table"] == "cognateset" and set_id in (change["id"], change["after"].get("merged_into_id")):
                changes.append(change)
            elif change["table"] == "judgment":
                earlier_set = change["before"].get("cognate_set_id")
                if change["id"] in members or earlier_set == set_id:
                    changes.append(change)
                if earlier_set == set_id:
                    members.add(change["id"])
                elif earlier_set:
                    members.discard(change["id"])
        if changes:
            yield edit, changes
