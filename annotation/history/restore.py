"""Putting a word, a set, a concept or the whole dataset back as it was after an earlier edit."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.detection.models import Proposal
from annotation.errors import Conflict
from annotation.history.draft import TABLES, WORD_TABLES, Draft
from annotation.history.editing import editing
from annotation.history.models import RESTORE, Change, Edit
from annotation.history.subjects import Subject
from annotation.review.models import CognateSet, Judgment, Loan, Sheet, Status, read_span
from annotation.wordlists.models import Concept, Form, Layer
from annotation.wordlists.tracked import Tracked
from annotation.wordlists.words import follow_segments
from engine.errors import InputError

NOT_RESTORED = {"assignee_id"}  # who is to do the work is no part of the work


@dataclass(eq=False)
class Changed:
    """A row that has changed since the point to go back to."""

    row: Any
    earlier: dict[str, Any]  # what the changed fields held then
    authors: dict[int, int] = field(default_factory=dict)  # of each edit since, by its number

    def then(self, name: str) -> Any:
        return self.earlier.get(name, getattr(self.row, name))

    def then_or_now(self, name: str) -> set[Any]:
        return {self.then(name), getattr(self.row, name)}

    @property
    def differences(self) -> dict[str, Any]:
        return {name: value for name, value in self.earlier.items() if getattr(self.row, name) != value}


Past = dict[type[Tracked], list[Changed]]


@dataclass(frozen=True, slots=True)
class Plan:
    steps: list[Changed]
    newest: int  # the number of the last edit to the subject
    needs_curator: bool  # it takes back someone else's work, as an undo of that would

    @property
    def changes(self) -> list[Change]:
        return [
            Change(
                table=type(step.row).__name__.lower(),
                id=step.row.pk,
                before={name: getattr(step.row, name) for name in step.differences},
                after=step.differences,
            )
            for step in self.steps
        ]


def restore(scope: Scope, subject: Subject, number: int, revision: int | None) -> Edit:
    """To the state just after the edit of this number, or as uploaded for 0. It is a new edit, and can be undone.

    `revision` is the dataset's when its history was seen: a later change to the subject refuses the restore.
    """
    point = f"it was after edit {number}" if number else "it was uploaded"
    with editing(scope, RESTORE, f"Restored {subject.title} as {point}") as draft:
        if not 0 <= number <= draft.dataset.revision:
            raise InputError(f"The history has no edit {number}.")
        plan = plan_restore(scope, subject, number)
        if revision is not None and plan.newest > revision:
            raise Conflict(f"Not restored: {subject.title} has been changed since you opened its history. Reload it.")
        if not plan.steps:
            raise InputError(f"Nothing to restore: {subject.title} is as {point}.")
        if plan.needs_curator:
            scope.require(Role.CURATOR)
        _follow_in_other_layers(draft, plan)
        for step in plan.steps:
            draft.update(step.row, **step.differences)
    assert draft.saved is not None
    return draft.saved


def plan_restore(scope: Scope, subject: Subject, number: int) -> Plan:
    """What `restore` would change. It holds no row of another layer."""
    past = _changed_since(scope, number, subject.concept_id)
    words_before = {one.row.pk: one for one in past[Form]}
    if scope.layer.kind != Layer.Kind.TEAM:
        for model in WORD_TABLES:
            past[model] = []  # the words are the team's
    chosen = _rows_of(subject, past)
    restored_words = {one.row.pk for one in chosen if isinstance(one.row, Form)}
    kept_words = {pk: one for pk, one in words_before.items() if pk not in restored_words}
    _fit_to_the_present(scope, chosen, kept_words)
    steps = [one for one in chosen if one.differences]
    hidden = dict(Form.all_objects.filter(concept__in=scope.hidden).values_list("pk", "concept"))
    for row in (one.row for one in steps):
        scope.require_sight_of(hidden.get(getattr(row, "form_id", 0), getattr(row, "concept_id", None)))
    return Plan(
        steps,
        newest=max((one.row.version for one in chosen), default=0),
        needs_curator=any(set(one.authors.values()) - {scope.user.pk} for one in steps),
    )


def _follow_in_other_layers(draft: Draft, plan: Plan) -> None:
    """Their slices follow the restored segments, as after any correction."""
    resegmented = {step.row.pk: step for step in plan.steps if "segments" in step.differences}
    if not resegmented:
        return
    others = Layer.all_objects.filter(dataset=draft.dataset).exclude(pk=draft.scope.layer.pk)
    for judgment in Judgment.all_objects.filter(layer__in=others, removed=False).exclude(span="", alignment=""):
        if word := resegmented.get(judgment.form_id):
            old, new = word.row.segments.split(), word.then("segments").split()
            draft.update(judgment, **follow_segments(vars(judgment), old, new))


def _changed_since(scope: Scope, number: int, concept_id: int | None) -> Past:
    """The words and this layer's rows; of its judgments only one concept's, if given. New rows only have to go."""
    found: dict[str, dict[int, Changed]] = defaultdict(lambda: defaultdict(lambda: Changed(None, {})))
    edits = Edit.objects.filter(dataset=scope.dataset, number__gt=number).order_by("-number")
    for later, author_id, changes in edits.values_list("number", "author_id", "changes").iterator(chunk_size=100):
        for change in changes:
            if earlier := {name: value for name, value in change["before"].items() if name not in NOT_RESTORED}:
                one = found[change["table"]][change["id"]]
                one.earlier.update(earlier)
                one.authors[later] = author_id
    past: Past = defaultdict(list)
    for table, changed in found.items():
        model = TABLES[table]
        if model is Layer:
            continue
        rows: Iterable[Any]
        if concept_id and model is Judgment:
            rows = Judgment.all_objects.filter(form__concept=concept_id)
        else:
            rows = model.all_objects.in_bulk(changed).values()
        for row in rows:
            if row.pk in changed and (model in WORD_TABLES or row.layer_id == scope.layer.pk):
                earlier = {"removed": True} if row.created_in > number else changed[row.pk].earlier
                past[model].append(Changed(row, earlier, changed[row.pk].authors))
    return past


def _rows_of(subject: Subject, past: Past) -> list[Changed]:
    if subject.kind == "dataset":
        return [one for rows in past.values() for one in rows]
    if subject.kind == "set":
        judgments = _judgments_of_set(subject.pk, past[Judgment])
        return judgments + _sets_going_along(past[CognateSet], judgments, always={subject.pk})
    if subject.kind == "word":
        forms, chosen = {subject.pk}, []
    else:
        forms = set(Form.all_objects.filter(concept=subject.pk).values_list("pk", flat=True))
        # A language that has been removed stays so, and its words with it.
        forms -= set(Form.all_objects.filter(pk__in=forms, language__removed=True).values_list("pk", flat=True))
        chosen = [one for one in past[Concept] if one.row.pk == subject.pk]
        chosen += [one for one in past[Sheet] if one.row.concept_id == subject.pk]
    chosen += [one for one in past[Form] if one.row.pk in forms]
    chosen += [one for one in past[Judgment] + past[Loan] if one.row.form_id in forms]
    own_sets = _sets_within(forms, past[CognateSet]) if subject.kind == "concept" else set()
    judgments = [one for one in chosen if isinstance(one.row, Judgment)]
    return chosen + _sets_going_along(past[CognateSet], judgments, always=own_sets)


def _judgments_of_set(set_id: int, judgments: list[Changed]) -> list[Changed]:
    """Its members then and now, and whatever else was or is said of the same word or morpheme."""
    spans: dict[int, list[set[int]]] = defaultdict(list)
    for one in judgments:
        if set_id in _sets_of(one):
            spans[one.row.form_id] += [set(read_span(span)) for span in one.then_or_now("span")]

    def overlaps(one: Changed) -> bool:
        own = set(read_span(one.row.span))
        return any(own & other or own == other for other in spans.get(one.row.form_id, []))

    return [one for one in judgments if overlaps(one)]


def _sets_of(judgment: Changed) -> set[int]:
    """The sets that it counted in then, and counts in now."""
    sets = set() if judgment.then("removed") else {judgment.then("cognate_set_id")}
    return sets if judgment.row.removed else sets | {judgment.row.cognate_set_id}


def _sets_within(forms: set[int], sets: list[Changed]) -> set[int]:
    """Those that hold some of these words and no others."""
    inside = Judgment.objects.filter(form__in=forms).values_list("cognate_set_id", flat=True)
    candidates = {one.row.pk for one in sets} & set(inside)
    outside = Judgment.objects.filter(cognate_set__in=candidates).exclude(form__in=forms)
    return candidates - set(outside.values_list("cognate_set_id", flat=True))


def _sets_going_along(sets: list[Changed], judgments: list[Changed], always: set[int]) -> list[Changed]:
    """A set that has other members is theirs too, and stays as it is, unless only an undone merge changed it."""
    involved = {set_id for one in judgments for set_id in _sets_of(one)}
    members = Judgment.all_objects.filter(cognate_set__in=involved, removed=False)
    restored = {one.row.pk for one in judgments}
    shared = {set_id for pk, set_id in members.values_list("pk", "cognate_set_id") if pk not in restored}
    going = [one for one in sets if one.row.pk in (involved - shared) | always]
    merges = {number for one in going if "merged_into_id" in one.differences for number in one.authors}
    return going + [one for one in sets if one.row.pk in shared - always and one.authors.keys() <= merges]


def _fit_to_the_present(scope: Scope, chosen: Iterable[Changed], kept_words: dict[int, Changed]) -> None:
    """Mend the earlier values that lean on something which does not go back with them."""
    proposals = set(Proposal.objects.filter(run__layer=scope.layer).values_list("pk", flat=True))
    for one in chosen:
        if isinstance(one.row, Sheet) and one.earlier.get("status") == Status.APPROVED and not scope.can_curate:
            one.earlier["status"] = Status.REVIEWED.value
        is_assigned = isinstance(one.row, Sheet) and one.row.assignee_id
        if is_assigned and one.earlier.get("status") == Status.REVIEWED and not one.then("reviewer_id"):
            one.earlier["status"] = Status.OPEN.value  # only a file had judged it
        if not isinstance(one.row, Judgment) or one.then("removed"):
            continue
        if one.then("proposal_id") not in proposals:
            one.earlier["proposal_id"] = None
        word = kept_words.get(one.row.form_id)
        if word and "segments" in word.differences and (one.then("span") or one.then("alignment")):
            old, new = word.then("segments").split(), word.row.segments.split()
            one.earlier |= follow_segments(vars(one.row) | one.earlier, old, new)
