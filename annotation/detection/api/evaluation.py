"""Runs beside the judgments, and at other thresholds."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.access.models import Role
from annotation.api.fields import Input, JobStarted, Output, Share, Started
from annotation.api.routes import Call, Routes
from annotation.detection import evaluations, regrouping
from annotation.detection.models import Evaluation, Run
from annotation.errors import Conflict
from annotation.jobs.models import Job

routes = Routes("Evaluation")


class Scores(Output):
    precision = serializers.FloatField(help_text="B-cubed, as are recall and f.")
    recall = serializers.FloatField()
    f = serializers.FloatField()
    adjusted_rand = serializers.FloatField()
    corrections = serializers.FloatField(help_text="For every 100 words.")


class ScoresAtThreshold(Scores):
    threshold = serializers.FloatField()


class CalibrationBinSerializer(Output):
    predicted = serializers.FloatField()
    observed = serializers.FloatField()
    pairs = serializers.IntegerField()


class ConceptToCorrect(Output):
    concept = serializers.CharField(help_text="Its identifier.")
    words = serializers.IntegerField()
    corrections = serializers.IntegerField()


class RunComparison(Output):
    words = serializers.IntegerField()
    concepts = serializers.IntegerField()
    scores = Scores()
    average_precision = serializers.FloatField(allow_null=True)
    calibration_error = serializers.FloatField()
    calibration = CalibrationBinSerializer(many=True)
    differences = ConceptToCorrect(many=True, help_text="The worst first.")


class EvaluationSerializer(Output):
    revision = serializers.IntegerField(help_text="The dataset's, when the judgments were read.")
    comparison = RunComparison(allow_null=True, help_text="Null where no judgment was hidden from the run.")
    curve = ScoresAtThreshold(many=True)


class MethodsToCompare(Input):
    morphemes = serializers.BooleanField(default=False)


class RunsStarted(Output):
    runs = Started(many=True)


class OtherThreshold(Input):
    threshold = Share(default=None, help_text="By default, the run's own.")


class Regrouping(OtherThreshold):
    for_review = serializers.BooleanField(default=False, help_text="Make its sets the proposals of the review.")


class RegroupingPreview(Output):
    sets = serializers.IntegerField()
    singletons = serializers.IntegerField()
    changed_concepts = serializers.IntegerField(help_text="Beside the run's own threshold.")
    scores = Scores(allow_null=True)


@routes.get("runs/<int:run_id>/evaluation/", Role.VIEWER, returns=EvaluationSerializer)
def get_evaluation(call: Call, run_id: int) -> Evaluation:
    """On the concepts in which the run saw no judgment. A run without `use_judgments` is scored by its own job."""
    if evaluation := Evaluation.objects.filter(run=_listed_run(call, run_id)).first():
        return evaluation
    raise Conflict("The run has not been scored. Once it is done and there are new judgments, post to runs/evaluate/.")


@routes.post("runs/evaluate/", Role.ANNOTATOR, returns=JobStarted, status=201, starts_job=True)
def evaluate_runs(call: Call) -> Job:
    """Score every run that has not been scored against the present judgments."""
    return evaluations.start_evaluation(call.scope)


@routes.post("runs/compare/", Role.ANNOTATOR, body=MethodsToCompare, returns=RunsStarted, status=201, starts_job=True)
def compare_methods(call: Call) -> dict[str, Any]:
    """A run of every method, with the judgments hidden from it."""
    return {"runs": evaluations.compare_methods(call.scope, **call.body)}


@routes.get("runs/<int:run_id>/regroup/", Role.VIEWER, query=OtherThreshold, returns=RegroupingPreview)
def preview_regrouping(call: Call, run_id: int) -> regrouping.Preview:
    """What another threshold would give. Nothing is aligned again, or stored."""
    return regrouping.preview(call.scope, _listed_run(call, run_id), **call.query)


@routes.post(
    "runs/<int:run_id>/regroup/", Role.ANNOTATOR, body=Regrouping, returns=Started, status=201, starts_job=True
)
def regroup_run(call: Call, run_id: int) -> Run:
    """A new run, from this one's scores."""
    return regrouping.start_regrouping(call.scope, _listed_run(call, run_id), **call.body)


@routes.delete("runs/<int:run_id>/", Role.ANNOTATOR)
def remove_run(call: Call, run_id: int) -> None:
    """Only one for comparison: judgments name the proposals that they accepted."""
    regrouping.remove_run(call.scope, _listed_run(call, run_id))


def _listed_run(call: Call, run_id: int) -> Run:
    return get_object_or_404(evaluations.listed_runs(call.scope.layer), pk=run_id)
