"""Scoring runs against the layer's judgments, never on a concept in which the run saw one."""

from dataclasses import asdict, replace

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from annotation.access.scope import Scope
from annotation.detection.models import Evaluation, Run
from annotation.detection.runs import require_proposing, start_run
from annotation.jobs.models import ACTIVE, Job
from annotation.jobs.services import start_job
from annotation.wordlists.models import Layer
from engine.cognates.comparison import compare, scorable, threshold_curve
from engine.cognates.judged import Judged
from engine.cognates.registry import METHODS, has_threshold
from engine.cognates.result import Detection
from engine.cognates.settings import Settings
from engine.progress import Progress

# In the report of a regrouped run: the concepts in which the run that it came from had seen a judgment.
SEEN_BEFORE = "concepts_seen"


def listed_runs(layer: Layer) -> QuerySet[Run]:
    """Those that a person asked for, newest first."""
    return layer.runs.filter(automatic=False).select_related("job__owner", "evaluation").order_by("-pk")


def outdated_runs(layer: Layer) -> QuerySet[Run]:
    """The finished runs that have not been scored since the words or this layer changed. Blind work must not show."""
    revision = max(layer.dataset.words_revision, layer.edits.aggregate(last=Max("number", default=0))["last"])
    unscored = Q(evaluation=None, parameters__use_judgments=False) | Q(evaluation=None, revision__lt=revision)
    return listed_runs(layer).filter(unscored | Q(evaluation__revision__lt=revision), revision__isnull=False)


@transaction.atomic
def start_evaluation(scope: Scope) -> Job:
    """Score every outdated run of the layer."""
    require_proposing(scope)
    waiting = Job.objects.filter(layer=scope.layer, kind="evaluate", state__in=ACTIVE).first()
    return waiting or start_job(scope, "evaluate", "Scoring runs against the judgments", then=scope.url("runs"))


@transaction.atomic
def compare_methods(scope: Scope, morphemes: bool = False) -> list[Run]:
    """A run of every method with its defaults, from which the judgments are hidden."""
    choices = [Settings(method, morphemes=morphemes, use_judgments=False) for method in reversed(METHODS)]
    return [start_run(scope, settings, then=scope.url("runs")) for settings in choices]


def evaluation_of(run: Run, detection: Detection, gold: Judged, revision: int, progress: Progress) -> Evaluation:
    """Not yet saved."""
    fair = fair_part(detection, gold)
    comparison = compare(fair, gold)
    curve = threshold_curve(fair, gold, progress=progress) if has_threshold(detection.settings) else {}
    return Evaluation(
        run=run,
        revision=revision,
        comparison=comparison and asdict(comparison),
        curve=[{"threshold": threshold, **asdict(scores)} for threshold, scores in curve.items()],
    )


def fair_part(detection: Detection, gold: Judged) -> Detection:
    seen = seen_concepts(detection)
    unseen = {name: proposal for name, proposal in detection.concepts.items() if name not in seen}
    return scorable(replace(detection, concepts=unseen), gold)


def seen_concepts(detection: Detection) -> set[str]:
    anchored = {name for name, proposal in detection.concepts.items() if proposal.anchors}
    return anchored.union(detection.report.get(SEEN_BEFORE, ()))
