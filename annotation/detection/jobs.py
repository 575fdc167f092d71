"""The job that proposes sets, and what starts it again after a review."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.dispatch import receiver
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation.detection.evaluations import SEEN_BEFORE, evaluation_of, outdated_runs, seen_concepts
from annotation.detection.models import Evaluation, Run
from annotation.detection.runs import detection_of, latest_run, start_run
from annotation.detection.storing import pack_detection, prune, store_run
from annotation.history.draft import Draft
from annotation.history.editing import edited
from annotation.jobs.attempt import Attempt
from annotation.jobs.kinds import job_kind
from annotation.jobs.models import State
from annotation.jobs.signals import tidying
from annotation.review.models import Judgment, Sheet, Status, proposal_field
from annotation.review.queue import sheets_of
from annotation.wordlists.models import Dataset, Form, Layer
from annotation.wordlists.store import load_wordlist
from engine.cognates.judged import gold_sets, judged_sets
from engine.cognates.registry import METHODS
from engine.cognates.result import Detection
from engine.cognates.settings import Settings
from engine.progress import part_of
from engine.wordlist import Wordlist

PRUNE_EVERY = 10  # runs; edits wait while it lasts


@job_kind("detect")
def detect(attempt: Attempt) -> None:
    from annotation.detection.proposing import branch_order, propose

    run = attempt.job.run
    layer, dataset = run.layer, run.layer.dataset
    attempt.progress(0, "Reading the words")
    wordlist = load_wordlist(layer, whole=False)
    concepts = _to_propose_again(run) if run.automatic else None
    detection = propose(dataset, wordlist, Settings(**run.parameters), concepts, part_of(attempt.progress, 0.05, 0.95))
    proposals = pack_detection(run, detection)
    # Once only, so that rows never change places under a reviewer.
    order = None if dataset.branch_order or layer.sealed else branch_order(wordlist, detection)
    evaluation = _evaluate_comparison(attempt, run, wordlist, detection)
    with attempt.finishing() as result:
        store_run(run, dataset.revision, detection, proposals)
        if evaluation:
            evaluation.save()
        if run.pk % PRUNE_EVERY == 0:
            prune(layer)
        if order:
            Dataset.objects.filter(pk=dataset.pk).update(branch_order=order)
        result.update(run=run.pk, url=attempt.job.parameters["then"])


@job_kind("regroup")
def regroup_run(attempt: Attempt) -> None:
    from engine.cognates.grouping import regroup

    run = attempt.job.run
    source = get_object_or_404(run.layer.runs, pk=attempt.job.parameters["source"])
    assert source.revision is not None
    settings, dataset = Settings(**run.parameters), run.layer.dataset
    wordlist, scored = load_wordlist(run.layer, whole=False), detection_of(source)
    report = scored.report | {"regrouped_from": source.pk, SEEN_BEFORE: sorted(seen_concepts(scored))}
    judged = judged_sets(wordlist, settings.morphemes) if settings.use_judgments else {}
    detection = regroup(Detection(settings, scored.concepts, report), run.parameters["threshold"], judged)
    proposals = pack_detection(run, detection)
    evaluation = _evaluate_comparison(attempt, run, wordlist, detection)
    with attempt.finishing() as result:
        store_run(run, source.revision, detection, proposals)  # its scores are as old as the source's
        if evaluation:
            evaluation.save()
        has_more_to_learn = METHODS[str(settings.method)].learns and judged
        if settings.use_judgments and (has_more_to_learn or dataset.words_revision > source.revision):
            start_run(attempt.scope, settings, automatic=True)
        result.update(run=run.pk, url=attempt.job.parameters["then"])


@job_kind("evaluate")
def evaluate_runs(attempt: Attempt) -> None:
    layer = attempt.scope.layer
    wordlist = load_wordlist(layer, whole=False)
    revision, evaluations = layer.dataset.revision, []
    runs = list(outdated_runs(layer))
    for done, run in enumerate(runs):
        progress = part_of(attempt.progress, done / len(runs), (done + 1) / len(runs))
        gold = gold_sets(wordlist, run.settings.morphemes)
        evaluations.append(evaluation_of(run, detection_of(run), gold, revision, progress))
    with attempt.finishing() as result:
        remaining = set(layer.runs.select_for_update().values_list("pk", flat=True))
        for evaluation in evaluations:
            if evaluation.pk in remaining:
                evaluation.save()
        result.update(url=attempt.job.parameters["then"])


def _evaluate_comparison(attempt: Attempt, run: Run, wordlist: Wordlist, detection: Detection) -> Evaluation | None:
    """A run for the review has seen every judgment so far, and can only be scored by later ones."""
    if detection.settings.use_judgments:
        return None
    gold = gold_sets(wordlist, detection.settings.morphemes)
    return evaluation_of(run, detection, gold, run.layer.dataset.revision, part_of(attempt.progress, 0.95, 1))


@receiver(edited)
def propose_again(draft: Draft, **signal: Any) -> None:
    """After a change to the words or, where the method learns, after a concept was accepted or reopened."""
    reviewed = any("status" in change["after"] for _, change in draft.changed(Sheet))
    if not (reviewed or draft.changes_words) or not draft.scope.layer.with_proposals:
        return
    waiting = Run.objects.filter(layer=draft.scope.layer, automatic=True, job__state=State.QUEUED)
    levels = waiting.values_list("parameters__morphemes", flat=True)
    for morphemes in {False, True}.difference(levels):
        last = latest_run(draft.scope.layer, morphemes=morphemes, automatic=False)
        if last and (draft.changes_words or METHODS[last.parameters["method"]].learns):
            start_run(draft.scope, Settings(**last.parameters), automatic=True)


@receiver(tidying)
def prune_after_the_last_run(**signal: Any) -> None:
    """Each run prunes those that ended some minutes before it, which leaves the last few of a sitting."""
    recent = Run.objects.filter(automatic=True, created__gt=timezone.now() - timedelta(days=30))
    for layer in Layer.objects.filter(pk__in=recent.values("layer")).select_related("dataset"):
        with transaction.atomic():
            prune(layer)


def _to_propose_again(run: Run) -> set[str]:
    """The concepts that nobody has begun, and those whose words have changed."""
    pointer = proposal_field(run.parameters["morphemes"])
    begun = Judgment.objects.filter(layer=run.layer_id, author__isnull=False).values("form__concept")
    changed = Form.all_objects.filter(concept=OuterRef("concept"), version__gt=OuterRef(f"{pointer}__run__revision"))
    wanted = Q(~Q(concept__in=begun), status=Status.OPEN, letters={}) | Q(**{pointer: None}) | Q(Exists(changed))
    return set(sheets_of(run.layer).filter(wanted).values_list("concept__identifier", flat=True))
