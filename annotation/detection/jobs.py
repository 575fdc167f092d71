"""The job that proposes sets, and what starts it again after a review."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.dispatch import receiver
from django.utils import timezone

from annotation.detection.models import Run
from annotation.detection.runs import latest_run, start_run
from annotation.detection.storing import pack_detection, prune, store_run
from annotation.history.draft import Draft
from annotation.history.editing import edited, lock_dataset
from annotation.jobs.attempt import Attempt
from annotation.jobs.kinds import job_kind
from annotation.jobs.models import State
from annotation.jobs.signals import tidying
from annotation.review.models import Judgment, Sheet, Status
from annotation.review.queue import sheets_of
from annotation.wordlists.models import Dataset, Form, Layer
from annotation.wordlists.store import load_wordlist
from engine.cognates.registry import METHODS
from engine.cognates.settings import Settings
from engine.progress import part_of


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
    with attempt.finishing() as result:
        lock_dataset(dataset)  # an edit may be accepting a proposal that is about to be pruned
        store_run(run, dataset.revision, detection, proposals)
        prune(layer)
        if order:
            Dataset.objects.filter(pk=dataset.pk).update(branch_order=order)
        result.update(run=run.pk, url=attempt.job.parameters["then"])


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
            lock_dataset(layer.dataset)
            prune(layer)


def _to_propose_again(run: Run) -> set[str]:
    """The concepts that nobody has begun, and those whose words have changed."""
    pointer = "morpheme_proposal" if run.parameters["morphemes"] else "proposal"
    begun = Judgment.objects.filter(layer=run.layer_id, form__concept=OuterRef("concept"), author__isnull=False)
    changed = Form.all_objects.filter(concept=OuterRef("concept"), version__gt=OuterRef(f"{pointer}__run__revision"))
    wanted = Q(~Exists(begun), status=Status.OPEN) | Q(**{pointer: None}) | Q(Exists(changed))
    return set(sheets_of(run.layer).filter(wanted).values_list("concept__identifier", flat=True))
