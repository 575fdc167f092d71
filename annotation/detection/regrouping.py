"""A finished run at another threshold, from its stored pair scores: first to look at, then as a new run."""

from collections.abc import Hashable
from dataclasses import asdict, dataclass, replace
from functools import lru_cache

import numpy as np
from django.core.exceptions import PermissionDenied
from django.db import transaction

from annotation.access.scope import Scope
from annotation.detection.evaluations import fair_part, seen_concepts
from annotation.detection.models import Run
from annotation.detection.runs import detection_of, may_propose, require_proposing
from annotation.errors import Conflict
from annotation.jobs.services import start_job
from annotation.review.models import Judgment
from annotation.wordlists.store import load_wordlist
from engine.cognates.comparison import score_sets
from engine.cognates.evaluation import PartitionScores
from engine.cognates.judged import Judged, gold_sets, judged_sets
from engine.cognates.registry import resolve_names
from engine.cognates.result import Detection


@dataclass(frozen=True, slots=True)
class Preview:
    detection: Detection
    gold: Judged  # only in the concepts where the run saw no judgment
    sets: int
    singletons: int
    changed_concepts: int  # beside the run's own threshold
    scores: PartitionScores | None


@dataclass(frozen=True, slots=True)
class _Loaded:
    detection: Detection
    constraints: Judged
    gold: Judged


def preview(scope: Scope, run: Run, threshold: float | None = None) -> Preview:
    """Nothing is stored. Judgments hold where the run saw any; elsewhere they only score it."""
    from engine.cognates.grouping import regroup

    _require_finished(run)
    loaded = _load(run, scope.dataset.history_key, scope.dataset.revision)
    own = shown = loaded.detection
    if threshold not in (None, run.threshold):
        shown = regroup(own, threshold, loaded.constraints)
    sizes = [np.bincount(proposal.groups) for proposal in shown.concepts.values()]
    fair = fair_part(shown, loaded.gold)
    return Preview(
        detection=shown,
        gold=loaded.gold,
        sets=sum(map(len, sizes)),
        singletons=sum(int((one == 1).sum()) for one in sizes),
        changed_concepts=sum(
            (one.groups != own.concepts[name].groups).any().item() for name, one in shown.concepts.items()
        ),
        scores=score_sets(fair, loaded.gold) if fair.concepts else None,
    )


@transaction.atomic
def start_regrouping(scope: Scope, source: Run, threshold: float | None, for_review: bool) -> Run:
    """A new run with the source's scores. `for_review`, it keeps to today's judgments and its sets are proposed."""
    require_proposing(scope)
    _require_finished(source)
    chosen = source.threshold if threshold is None else threshold
    keeps = for_review or source.settings.use_judgments
    settings = resolve_names(replace(source.settings, threshold=chosen, use_judgments=keeps))
    job = start_job(scope, "regroup", "Regrouping a run", source=source.pk, then=scope.url("runs"))
    return Run.objects.create(layer=scope.layer, job=job, parameters=asdict(settings))


def may_remove(scope: Scope, run: Run) -> bool:
    """Not once its sets have gone to the review: judgments name the proposals that they accepted."""
    is_needed = run.job.active or (run.settings.use_judgments and run.revision is not None)
    return may_propose(scope) and (run.job.owner_id == scope.user.pk or scope.can_curate) and not is_needed


def remove_run(scope: Scope, run: Run) -> None:
    if not may_remove(scope, run) or Judgment.all_objects.filter(proposal__run=run).exists():
        raise PermissionDenied(
            "A run for comparison can be removed once it has ended, by its owner or a curator, "
            "unless a judgment accepted one of its proposals."
        )
    run.job.delete()


def _require_finished(run: Run) -> None:
    if run.revision is None:
        raise Conflict(f"The run is {run.job.state}, and so has no sets.")


@lru_cache(maxsize=2)
def _load(run: Run, history_key: Hashable, revision: int) -> _Loaded:
    """Kept while a slider moves. The key and the revision are here to tell when it no longer holds."""
    detection, wordlist = detection_of(run), load_wordlist(run.layer, whole=False)
    seen = seen_concepts(detection)
    told = {form.id for form in wordlist.forms if form.concept in seen}
    judged, gold = judged_sets(wordlist, run.settings.morphemes), gold_sets(wordlist, run.settings.morphemes)
    return _Loaded(
        detection,
        constraints={item: name for item, name in judged.items() if item[0] in told},
        gold={item: name for item, name in gold.items() if item[0] not in told},
    )
