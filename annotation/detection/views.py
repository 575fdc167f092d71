from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.detection import evaluations, regrouping
from annotation.detection.display import chart_of, groups_of
from annotation.detection.forms import RunForm, ThresholdForm
from annotation.detection.models import Run
from annotation.detection.runs import latest_run, may_propose, start_run
from annotation.jobs.models import ACTIVE, Job
from annotation.query import number_in
from annotation.review.models import Judgment
from engine.cognates.registry import METHODS, PARTITIONS
from engine.cognates.settings import Settings
from engine.errors import InputError

RUNS_LISTED = 100


@member(Role.ANNOTATOR)
@require_POST
def propose(request: HttpRequest, scope: Scope) -> HttpResponse:
    """A run with the default settings, from the overview or from a concept's page."""
    view, concept = request.POST.get("view", "words"), number_in(request.POST, "concept")
    back = scope.url("concept", concept, view=view) if concept else scope.url("dataset")
    return redirect("job", start_run(scope, Settings(morphemes=view != "words"), then=back).job_id)


@member()
@require_safe
def run_list(request: HttpRequest, scope: Scope) -> HttpResponse:
    runs = list(evaluations.listed_runs(scope.layer)[:RUNS_LISTED])
    judgments = Judgment.objects.filter(layer=scope.layer)
    has_judgments = judgments.exists()
    active = Job.objects.filter(layer=scope.layer, kind__in=("detect", "regroup", "evaluate"), state__in=ACTIVE)
    context = {
        "runs": runs,
        "chart": chart_of(runs),
        "in_review": [latest_run(scope.layer, morphemes=level, automatic=False) for level in (False, True)],
        "job": active.exclude(run__automatic=True).order_by("pk").first(),
        "has_judgments": has_judgments,
        "has_morpheme_judgments": judgments.exclude(span="").exists(),
        "has_accepted": judgments.filter(proposal__isnull=False).exists(),
        "is_outdated": has_judgments and evaluations.outdated_runs(scope.layer).exists(),
        "may_propose": may_propose(scope),
    }
    return render(request, "detection/runs.html", context)


@member(Role.ANNOTATOR)
def new_run(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = RunForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        start_run(scope, form.settings(), then=scope.url("runs"))
        return redirect(scope.url("runs"))
    return render(request, "detection/new_run.html", {"form": form, "methods": METHODS, "partitions": PARTITIONS})


@member(Role.ANNOTATOR)
@require_POST
def compare_methods(request: HttpRequest, scope: Scope) -> HttpResponse:
    evaluations.compare_methods(scope, morphemes="morphemes" in request.POST)
    return redirect(scope.url("runs"))


@member(Role.ANNOTATOR)
@require_POST
def evaluate_runs(request: HttpRequest, scope: Scope) -> HttpResponse:
    evaluations.start_evaluation(scope)
    return redirect(scope.url("runs"))


@member()
@require_safe
def run_page(request: HttpRequest, scope: Scope, run_id: int) -> HttpResponse:
    run = _run(scope, run_id)
    used = run.settings
    proposed = run.proposals.exclude(concept__in=scope.hidden).values("concept")
    concepts = {concept.identifier: concept for concept in scope.dataset.concepts.filter(pk__in=proposed)}
    comparison = run.evaluation.comparison if hasattr(run, "evaluation") else None
    differences = [
        (concepts[one["concept"]], one)
        for one in (comparison["differences"] if comparison else ())
        if one["concept"] in concepts
    ]
    context = {
        "run": run,
        "method": METHODS[str(used.method)],
        "partition": PARTITIONS[str(used.partition)],
        "may_remove": regrouping.may_remove(scope, run),
        "comparison": comparison,
        "differences": differences,
        "is_outdated": evaluations.outdated_runs(scope.layer).filter(pk=run.pk).exists(),
        "concepts": concepts.values(),
        "chosen": number_in(request.GET, "concept") or (differences[0][0].pk if differences else None),
        "may_propose": may_propose(scope),
    }
    return render(request, "detection/run.html", context)


@member()
@require_safe
def run_preview(request: HttpRequest, scope: Scope, run_id: int) -> HttpResponse:
    """The parts of a run's page that follow the slider and the choice of concept."""
    run = _run(scope, run_id)
    preview = regrouping.preview(scope, run, _threshold(request.GET))
    threshold = preview.detection.settings.threshold
    concept = (
        scope.dataset.concepts.exclude(pk__in=scope.hidden).filter(pk=number_in(request.GET, "concept") or 0).first()
    )
    proposal = preview.detection.concepts.get(concept.identifier) if concept else None
    context = {
        "run": run,
        "preview": preview,
        "threshold": threshold,
        "chart": chart_of([run], threshold),
        "concept": concept,
        "groups": groups_of(scope, concept, proposal, preview.gold) if concept and proposal else [],
    }
    return render(request, "detection/_preview.html", context)


@member(Role.ANNOTATOR)
@require_POST
def regroup_run(request: HttpRequest, scope: Scope, run_id: int) -> HttpResponse:
    regrouping.start_regrouping(scope, _run(scope, run_id), _threshold(request.POST), "review" in request.POST)
    return redirect(scope.url("runs"))


@member(Role.ANNOTATOR)
@require_POST
def remove_run(request: HttpRequest, scope: Scope, run_id: int) -> HttpResponse:
    regrouping.remove_run(scope, _run(scope, run_id))
    return redirect(scope.url("runs"))


def _run(scope: Scope, run_id: int) -> Run:
    return get_object_or_404(evaluations.listed_runs(scope.layer), pk=run_id)


def _threshold(query: QueryDict) -> float | None:
    form = ThresholdForm(query)
    if not form.is_valid():
        raise InputError("The threshold must be a number from 0 to 1.")
    threshold: float | None = form.cleaned_data["threshold"]
    return threshold
