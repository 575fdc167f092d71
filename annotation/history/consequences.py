"""What follows from any edit, whoever makes it: the rules that keep sets, words and sheets in step."""

from django.template.defaultfilters import pluralize

from annotation.errors import Conflict
from annotation.history.draft import Draft
from annotation.history.models import Change
from annotation.review.completeness import unfinished_concepts
from annotation.review.models import CognateSet, Judgment, Loan, Sheet, Status
from annotation.wordlists.models import Concept, Form, Language, Layer


def touched_sets(draft: Draft) -> set[int]:
    sets = {row.pk for row, _ in draft.changed(CognateSet)}
    for judgment, change in draft.changed(Judgment):
        sets |= {judgment.cognate_set_id, change["before"].get("cognate_set_id", judgment.cognate_set_id)}
    return sets


def touched_concepts(draft: Draft) -> set[int]:
    """Those whose words, sets or judgments changed."""
    concepts = {row.pk for row, _ in draft.changed(Concept)} | {row.concept_id for row, _ in draft.changed(Form)}
    forms = {row.form_id for row, _ in draft.changed(Judgment)} | {row.form_id for row, _ in draft.changed(Loan)}
    if forms:
        concepts.update(Form.all_objects.filter(pk__in=forms).values_list("concept_id", flat=True).distinct())
    if sets := [row.pk for row, _ in draft.changed(CognateSet) if row.created_in != draft.number]:
        concepts.update(Judgment.objects.filter(cognate_set__in=sets).values_list("form__concept_id", flat=True))
    return concepts


def keep_sets_in_use(draft: Draft) -> None:
    """An undo may remove a set that has gained members, or put a word back in a set that has gone."""
    touched = touched_sets(draft) - {row.pk for row, _ in draft.changed(CognateSet) if not row.removed}
    if touched and (sets := list(CognateSet.all_objects.filter(pk__in=touched, removed=True))):
        in_use = set(
            Judgment.all_objects.filter(cognate_set__in=sets, removed=False).values_list("cognate_set", flat=True)
        )
        for cognate_set in sets:
            if cognate_set.pk in in_use:
                draft.update(cognate_set, removed=False, merged_into_id=None)


def refuse_orphans(draft: Draft) -> None:
    forms = Form.objects.filter(dataset=draft.dataset)
    for owner, orphans in (
        (Language, forms.filter(language__removed=True)),
        (Concept, forms.filter(concept__removed=True)),
    ):
        if orphan := orphans.first():
            raise Conflict(f"That would leave the word {orphan.text} without its {owner.__name__.lower()}.")


def refuse_namesakes(draft: Draft) -> None:
    """An undo may bring back a name that has been given to another since."""
    if draft.reverts is None:
        return
    named: list[tuple[Language | Concept, Change]] = [*draft.changed(Language), *draft.changed(Concept)]
    for row, change in named:
        if not row.removed and not {"name", "removed"}.isdisjoint(change["after"]):
            newer = type(row).objects.filter(
                dataset=draft.dataset, version__range=(draft.reverts.number + 1, draft.number - 1)
            )
            if newer.filter(name=row.name).exists():
                raise Conflict(f"Another has been called “{row.name}” since. Rename that one first.")


def add_sheets(draft: Draft) -> None:
    """Every layer but a blind one has a sheet for every concept."""
    if any(row.created_in == draft.number for model in (Concept, Layer) for row, _ in draft.changed(model)):
        layers = Layer.all_objects.filter(dataset=draft.dataset).exclude(kind=Layer.Kind.BLIND)
        concepts = list(Concept.all_objects.filter(dataset=draft.dataset).values_list("pk", flat=True))
        sheets = [Sheet(layer=layer, concept_id=concept) for layer in layers for concept in concepts]
        Sheet.objects.bulk_create(sheets, ignore_conflicts=True)


def update_sheets(draft: Draft, concepts: set[int]) -> None:
    """Raise their versions, and reopen those that were approved or now have something left to judge."""
    layers = {row.layer_id for row, _ in draft.changed(Judgment)} | {row.layer_id for row, _ in draft.changed(Loan)}
    layers |= {row.layer_id for row, _ in draft.changed(CognateSet)}
    sheets = Sheet.objects.filter(concept__in=concepts)
    if not draft.changes_words:
        sheets = sheets.filter(layer__in=layers)
    decided = {row.pk for row, change in draft.changed(Sheet) if "status" in change["after"]}
    closed = [sheet for sheet in sheets if sheet.status != Status.OPEN]
    incomplete = _incomplete(closed) if closed and _may_leave_words_unjudged(draft) else set()
    for sheet in closed:
        if sheet.pk in incomplete or (sheet.status == Status.APPROVED and sheet.pk not in decided):
            draft.update(sheet, status=Status.OPEN.value)
    sheets.update(version=draft.number)


def _may_leave_words_unjudged(draft: Draft) -> bool:
    """Most edits cannot, and are spared the queries. An acceptance has made sure of it itself."""
    if draft.kind in ("accept", "accept in bulk"):
        return False
    withdraws = any(row.removed for model in (Judgment, Loan) for row, _ in draft.changed(model))
    slices = any(row.span and "removed" in change["after"] for row, change in draft.changed(Judgment))
    closes = any(sheet.status != Status.OPEN for sheet, _ in draft.changed(Sheet))
    return draft.changes_words or withdraws or slices or closes


def _incomplete(sheets: list[Sheet]) -> set[int]:
    unfinished = {
        layer: unfinished_concepts(layer, [sheet.concept_id for sheet in sheets if sheet.layer_id == layer])
        for layer in {sheet.layer_id for sheet in sheets}
    }
    return {sheet.pk for sheet in sheets if sheet.concept_id in unfinished[sheet.layer_id]}


def full_summary(draft: Draft) -> str:
    """With what the edit does besides what was asked. An undo or a restore only puts back what was there."""
    if draft.goes_back:
        return draft.summary
    uncited = stale = 0
    for judgment, change in draft.changed(Judgment):
        if judgment.layer_id == draft.scope.layer.pk and not judgment.removed:
            uncited += "cognate_set_id" in change["before"] and bool(change["before"].get("sources"))
            stale += "stale" in change["before"] and judgment.stale and bool(judgment.alignment)
    remarks = [
        *draft.remarks,
        *[f"{uncited:,} judgment{pluralize(uncited, ' loses its,s lose their')} citations"] * bool(uncited),
        *[f"{stale:,} alignment{pluralize(stale, ' is,s are')} now stale"] * bool(stale),
    ]
    return "; ".join([draft.summary, *remarks])
