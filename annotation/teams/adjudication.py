"""Turning a closed round into the team's judgments."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.dispatch import receiver
from django.shortcuts import get_object_or_404

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.history.draft import Draft
from annotation.history.editing import edited, editing, lock_dataset
from annotation.history.models import Edit, Touch
from annotation.review.change import BoardChange, Seen
from annotation.review.completeness import unfinished_concepts
from annotation.review.models import Judgment, Loan, Sheet, Status, in_layer
from annotation.review.queue import sheets_of
from annotation.teams.checks import checked_text, in_team_layer
from annotation.teams.comparison import Comparison, Item, compare, read_opinions
from annotation.teams.models import Case, Round
from annotation.teams.verdicts import Verdict, add_judgments, correct_judgments
from engine.errors import InputError

DECIDED = ("removed", "cognate_set_id", "status")  # the fields that a decision sets


def cases_of(round_: Round) -> QuerySet[Case]:
    cases = round_.cases.filter(concept__removed=False).select_related("concept", "adjudicator")
    return cases.defer("concept__extra").order_by("concept__position", "concept_id")


def open_disagreements(scope: Scope) -> QuerySet[Case]:
    cases = Case.objects.filter(round__dataset=scope.dataset, concept__removed=False, differences__gt=0, settled=False)
    return cases.select_related("round", "concept").order_by("round", "concept__position", "concept_id")


def as_adjudicator(scope: Scope, round_id: int) -> tuple[Scope, Round]:
    scope.require(Role.CURATOR)
    return in_team_layer(scope), get_object_or_404(scope.dataset.rounds, pk=round_id)


def compare_concepts(scope: Scope, round_: Round, concept_ids: Collection[int]) -> dict[int, Comparison]:
    """The one place where a round's layers are read together, which is why it must be closed.

    The people of each comparison are in the order of `rounds.participants`.
    """
    if not round_.closed:
        raise Conflict("The round is still open, so nobody can compare yet.")
    people = [read_opinions(layer, concept_ids) for layer in round_.layers.order_by("pk")]
    team = read_opinions(in_team_layer(scope).layer, concept_ids)
    return {pk: compare([person[pk] for person in people], team[pk]) for pk in concept_ids}


def compare_concept(scope: Scope, round_: Round, concept_id: int) -> Comparison:
    get_object_or_404(cases_of(round_), concept=concept_id)
    return compare_concepts(scope, round_, [concept_id])[concept_id]


@transaction.atomic
def take_over_agreement(scope: Scope, round_id: int) -> Edit | None:
    """Give the team every set on which all agree, in one edit. It only adds: no judgment of the team's changes."""
    scope, round_ = as_adjudicator(scope, round_id)
    lock_dataset(scope.dataset)
    unsettled = list(cases_of(round_).filter(settled=False).values_list("concept", flat=True))
    return take_over_compared(scope, round_, compare_concepts(scope, round_, unsettled))


def take_over_compared(scope: Scope, round_: Round, comparisons: Mapping[int, Comparison]) -> Edit | None:
    """The dataset must have been locked since they were made."""
    verdicts = [Verdict(one, [block.items for block in one.agreed], one.agreed_loans) for one in comparisons.values()]
    unanimous = [concept_id for concept_id, one in comparisons.items() if one.agreed and not one.differences]
    with editing(scope, "take over", f"Took over the agreement of “{round_.name}”") as draft:
        add_judgments(draft, verdicts)
        _mark_reviewed(draft, unanimous)
    round_.cases.filter(concept__in=unanimous).update(settled=True, adjudicator=None, reason="", edit=draft.saved)
    return draft.saved


@transaction.atomic
def settle(
    scope: Scope,
    round_id: int,
    concept_id: int,
    version: int | None,
    choices: Mapping[str, str],
    reason: str,
    *,
    loans: Collection[int] = (),
) -> Case:
    """Decide a concept's differences, as `compare_concept` gave them at this version of the team's sheet.

    `choices` gives each disputed block's letter the letter of its set. `loans` are the disputed loans that stand.
    """
    scope, round_ = as_adjudicator(scope, round_id)
    with editing(scope, "adjudicate") as draft:
        case = get_object_or_404(cases_of(round_), concept=concept_id)
        comparison = compare_concept(scope, round_, concept_id)
        if version is None:
            version = sheets_of(scope.layer).get(concept=concept_id).version
        change = BoardChange(draft, Seen(concept_id, version))
        case.reason = checked_text(reason, "reason", 500, required=comparison.differences > 0)
        standing = [form_id for form_id in comparison.disputed_loans if form_id in loans]
        verdict = Verdict(comparison, _chosen_sets(comparison, choices), comparison.agreed_loans + standing)
        (sets,) = add_judgments(draft, [verdict])
        correct_judgments(change, verdict, sets)
        _mark_reviewed(draft, [concept_id])
        draft.summary = f"Adjudicated “{case.concept.name}”" + (f": {case.reason}" if case.reason else "")
    case.settled, case.adjudicator, case.edit = True, scope.user, draft.saved or (case.edit if case.settled else None)
    case.save()
    return case


@receiver(edited)
def follow_history(draft: Draft, **signal: Any) -> None:
    """A case is open again once an undo or a restore takes any of its decision away, and settled once that is back."""
    if not draft.goes_back or draft.saved is None:
        return
    touched = draft.saved.touches.filter(subject=Touch.Subject.CONCEPT).values_list("subject_id", flat=True)
    cases = Case.objects.filter(round__dataset=draft.dataset, concept__in=touched, edit__isnull=False)
    for edit in Edit.objects.filter(pk__in=cases.values("edit")):
        own, lost = cases.filter(edit=edit), _concepts_put_back(edit, touched)
        own.filter(concept__in=lost).update(settled=False)
        own.exclude(concept__in=lost).update(settled=True)


def _concepts_put_back(decision: Edit, concept_ids: Iterable[int]) -> set[int]:
    """Those in which a judgment or a loan is as it was before the decision or, if that changed none, the status is."""
    while decision.reverts:
        decision = decision.reverts
    before = {(change["table"], change["id"]): change["before"] for change in decision.changes}
    put_back: dict[int, bool] = {}
    for model, concept in ((Judgment, "form__concept"), (Loan, "form__concept"), (Sheet, "concept")):
        rows = model.all_objects.filter(in_layer(decision.layer_id), **{f"{concept}__in": concept_ids})
        for row in rows.annotate(about=F(concept)):
            earlier = before.get((model.__name__.lower(), row.pk))
            if earlier and not (model is Sheet and row.about in put_back):
                is_back = all(getattr(row, name) == earlier[name] for name in DECIDED if name in earlier)
                put_back[row.about] = put_back.get(row.about, False) or is_back
    return {concept_id for concept_id, is_back in put_back.items() if is_back}


def _chosen_sets(comparison: Comparison, choices: Mapping[str, str]) -> list[list[Item]]:
    known = {block.letter for block in comparison.blocks}
    sets: dict[str, list[Item]] = defaultdict(list)
    for block in comparison.blocks:
        letter = block.letter if block in comparison.agreed else choices.get(block.letter)
        if letter not in known:
            raise InputError(f"Choose one of this concept’s sets for the words of row {block.letter}.")
        sets[letter] += block.items
    return list(sets.values())


def _mark_reviewed(draft: Draft, concept_ids: Collection[int]) -> None:
    """Those that are open and have nothing left to judge."""
    layer = draft.scope.layer
    unfinished = unfinished_concepts(layer.pk, concept_ids)
    for sheet in sheets_of(layer).filter(concept__in=concept_ids, status=Status.OPEN).exclude(concept__in=unfinished):
        draft.update(sheet, status=Status.REVIEWED.value, reviewer_id=draft.scope.user.pk, returned_because="")
