from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.access.models import Role
from annotation.api.fields import Output, Started
from annotation.api.routes import Call, Routes
from annotation.trees import analyses
from annotation.trees.api.shapes import (
    REFERENCE_HELP,
    AnalysisSerializer,
    Findings,
    NewAnalysis,
    findings,
    start_arguments,
)
from annotation.trees.curves import CURVE_FILES, curve_file, ranked_concepts
from annotation.trees.files import log_response
from annotation.trees.models import Analysis

routes = Routes("Trees")


class NewCurve(NewAnalysis):
    reference = serializers.CharField(
        required=False, help_text=f"{REFERENCE_HELP} By default, each tree is compared with that of one more concept."
    )
    step = serializers.IntegerField(min_value=1, max_value=10_000, required=False, help_text="In concepts.")


class CurvePoint(Output):
    concepts = serializers.IntegerField()
    distance = serializers.FloatField(allow_null=True)


class RankedConcept(Output):
    concept = serializers.IntegerField(source="concept.pk")
    name = serializers.CharField(source="concept.name")
    stability = serializers.FloatField()


class WholeCurve(AnalysisSerializer, Findings):
    points = CurvePoint(many=True)
    ranking = RankedConcept(many=True)


@routes.get("curves/", Role.VIEWER, page=AnalysisSerializer)
def list_curves(call: Call) -> QuerySet[Analysis]:
    return analyses.analyses_of(call.scope, analyses.CURVES)


@routes.post("curves/", Role.ANNOTATOR, body=NewCurve, returns=Started, status=201, starts_job=True)
def start_curve(call: Call) -> Analysis:
    """How many concepts are enough: quartet distances of the trees from the n most stable, for growing n."""
    return analyses.start_curve(call.scope, **start_arguments(call, "reference", "step"))


@routes.get("curves/<int:curve_id>/", Role.VIEWER, returns=WholeCurve)
def get_curve(call: Call, curve_id: int) -> dict[str, Any]:
    analysis = _curve(call, curve_id)
    ranking = [{"concept": concept, "stability": stability} for concept, stability in ranked_concepts(analysis)]
    report = {name: value for name, value in analysis.report.items() if name not in ("points", "ranking")}
    return findings(call, analysis) | {
        "report": report,
        "points": analysis.report.get("points", []),
        "ranking": ranking,
    }


@routes.delete("curves/<int:curve_id>/", Role.ANNOTATOR)
def delete_curve(call: Call, curve_id: int) -> None:
    """Your own or, as a curator, anyone's."""
    analyses.delete_analysis(call.scope, _curve(call, curve_id))


@routes.get(
    "curves/<int:curve_id>/files/<str:file_name>/", Role.VIEWER, choices={"file_name": list(CURVE_FILES)}, download=True
)
def download_curve(call: Call, curve_id: int, file_name: str) -> FileResponse:
    return curve_file(_curve(call, curve_id), file_name).response()


@routes.get("curves/<int:curve_id>/log/", Role.VIEWER, download=True)
def download_curve_log(call: Call, curve_id: int) -> HttpResponse:
    return log_response(_curve(call, curve_id))


def _curve(call: Call, curve_id: int) -> Analysis:
    return get_object_or_404(analyses.analyses_of(call.scope, analyses.CURVES), pk=curve_id)
