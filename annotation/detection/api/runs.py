from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from rest_framework import serializers

from annotation.access.models import Role
from annotation.access.rules import SIGNED_IN
from annotation.api.fields import Input, Output, Share, Started
from annotation.api.routes import DATASET, Call, Routes
from annotation.detection import runs
from annotation.detection.models import Run
from annotation.errors import Conflict
from annotation.jobs.models import State
from engine.cognates.pair_table import pair_table
from engine.cognates.registry import DEFAULT_METHOD, METHODS, PARTITIONS
from engine.cognates.settings import Settings

routes = Routes("Detection", "")


class Choice(Output):
    label = serializers.CharField()  # type: ignore[assignment]
    summary = serializers.CharField()
    citation = serializers.CharField()


class MethodSerializer(Choice):
    partition = serializers.CharField(help_text="Its default.")
    learns = serializers.BooleanField(help_text="From the dataset's judgments.")


class Registry(Output):
    default_method = serializers.CharField()
    methods = serializers.DictField(child=MethodSerializer())
    partitions = serializers.DictField(child=Choice())


class NewRun(Input):
    method = serializers.ChoiceField(list(METHODS), required=False, allow_null=True)
    partition = serializers.ChoiceField(list(PARTITIONS), required=False, allow_null=True)
    threshold = Share(required=False, allow_null=True)
    morphemes = serializers.BooleanField(default=False, help_text="Sets of morphemes, not of words.")
    use_judgments = serializers.BooleanField(
        default=True, help_text="Keep to the judgments. Without, the run serves only for comparison."
    )
    seed = serializers.IntegerField(min_value=0, max_value=2**31 - 1, default=0)


class RunSerializer(Output):
    id = serializers.IntegerField()
    job = serializers.IntegerField(source="job_id")
    state = serializers.ChoiceField(State.values, source="job.state")
    method = serializers.CharField(source="parameters.method")
    partition = serializers.CharField(source="parameters.partition")
    threshold = serializers.FloatField(allow_null=True, help_text="The one that it used; null until it is done.")
    morphemes = serializers.BooleanField(source="parameters.morphemes")
    use_judgments = serializers.BooleanField(source="parameters.use_judgments")
    seed = serializers.IntegerField(source="parameters.seed")
    automatic = serializers.BooleanField(help_text="It followed a review, to learn from it.")
    revision = serializers.IntegerField(allow_null=True, help_text="The dataset's, when the run read it.")
    report = serializers.DictField()
    created = serializers.DateTimeField()


class RunFilter(Input):
    automatic = serializers.BooleanField(default=False, help_text="List the runs that followed reviews instead.")
    method = serializers.ChoiceField(list(METHODS), required=False, source="parameters__method")


@routes.get("methods/", SIGNED_IN, returns=Registry)
def list_methods(call: Call) -> dict[str, Any]:
    """With what to cite."""
    return {"default_method": DEFAULT_METHOD, "methods": METHODS, "partitions": PARTITIONS}


@routes.get(f"{DATASET}runs/", Role.VIEWER, query=RunFilter, page=RunSerializer)
def list_runs(call: Call) -> QuerySet[Run]:
    """Newest first."""
    return call.scope.layer.runs.filter(**call.query).select_related("job").order_by("-pk")


@routes.post(f"{DATASET}runs/", Role.ANNOTATOR, body=NewRun, returns=Started, status=201, starts_job=True)
def start_run(call: Call) -> Run:
    """Propose cognate sets. What is left out takes the method's trained default. No judgment changes."""
    return runs.start_run(call.scope, Settings(**call.body))


@routes.get(f"{DATASET}runs/<int:run_id>/", Role.VIEWER, returns=RunSerializer)
def get_run(call: Call, run_id: int) -> Run:
    return get_object_or_404(call.scope.layer.runs, pk=run_id)


@routes.get(f"{DATASET}runs/<int:run_id>/pairs/", Role.VIEWER, download=True)
def download_pairs(call: Call, run_id: int) -> HttpResponse:
    """TSV of every pair of words of one concept: ID_A, ID_B and PROBABILITY, with the IDs of the uploaded file."""
    run = get_run(call, run_id)
    if run.revision is None:
        raise Conflict(f"The run is {run.job.state}, and so has no probabilities.")
    disposition = content_disposition_header(True, f"run-{run.pk}-pairs.tsv")
    return HttpResponse(
        pair_table(runs.detection_of(run)),
        content_type="text/tab-separated-values; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )
