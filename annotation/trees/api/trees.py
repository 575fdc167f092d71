from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.access.models import Role
from annotation.api.fields import Input, Many, Output, Started, Text, TextList
from annotation.api.routes import Call, Routes
from annotation.trees import analyses
from annotation.trees.api.shapes import (
    REFERENCE_HELP,
    AnalysisSerializer,
    Findings,
    NewAnalysis,
    findings,
    number,
    start_arguments,
)
from annotation.trees.branches import BranchReport, branch_report
from annotation.trees.figure import Figure, View
from annotation.trees.files import files_of, log_response, paragraph_of, tree_file
from annotation.trees.models import Analysis
from engine.formats.newick import to_newick
from engine.trees.comparison import LONGEST_REFERENCE, compare
from engine.trees.takeaway import FILES
from engine.trees.tree import Node

routes = Routes("Trees")


class NewTree(NewAnalysis):
    resamples = number("resamples", "Of the concepts, for support. For MrBayes, the number of drawn partitions.")
    sample_sets = serializers.BooleanField(
        required=False, allow_null=True, help_text="Redraw the proposed sets for each resample, by their probabilities."
    )
    outgroup = Many(serializers.CharField(max_length=600), required=False, help_text="By default, midpoint rooting.")


class NewReference(Input):
    name = Text(200, default="")
    newick = serializers.CharField(max_length=LONGEST_REFERENCE, help_text="Or NEXUS, with names or Glottocodes.")


class TreeChange(Input):
    name = serializers.CharField(max_length=200, required=False)
    outgroup = Many(serializers.CharField(max_length=600), required=False, help_text="Empty: the first root again.")


class TreeSerializer(AnalysisSerializer):
    kind = serializers.ChoiceField(analyses.TREES)
    outgroup = TextList(help_text="Identifiers of languages.")


class WholeTree(TreeSerializer, Findings):
    newick = serializers.CharField(allow_null=True, help_text="Null until it is done.")
    methods = serializers.CharField(allow_null=True, help_text="A paragraph for a paper, with references.")
    files = TextList()


class BranchSerializer(Output):
    number = serializers.IntegerField(help_text="It changes when the root does.")
    languages = TextList()
    length = serializers.FloatField(source="node.length", allow_null=True)
    support = serializers.FloatField(source="node.support", allow_null=True, help_text="From 0 to 1.")


class SetOnBranchSerializer(Output):
    concept = serializers.IntegerField(source="first_word.form.concept_id")
    form = serializers.IntegerField(source="first_word.form.pk", help_text="One of the branch's words in the set.")
    morpheme = serializers.CharField(
        source="first_word.morpheme", allow_null=True, help_text="The part of that word in the set; null for all of it."
    )
    set = serializers.CharField(source="isogloss.set", help_text="Its identifier, if it was a judged set.")
    is_proposed = serializers.BooleanField()
    inside = TextList(source="isogloss.inside", help_text="The branch's languages that have it.")
    lacking = TextList(source="isogloss.lacking")
    outside = TextList(source="isogloss.outside")


class WholeBranch(BranchSerializer):
    innovations = SetOnBranchSerializer(many=True)
    against = SetOnBranchSerializer(many=True)


class Against(Input):
    reference = serializers.CharField(help_text=REFERENCE_HELP)


class DifferingClade(Output):
    languages = TextList()
    contradicted = serializers.BooleanField(help_text="Otherwise the other tree leaves it open.")


class TreeComparison(Output):
    distance = serializers.FloatField(help_text="The generalised quartet distance.")
    common = TextList()
    only_in_tree = TextList()
    only_in_reference = TextList()
    tree_differs = DifferingClade(many=True)
    reference_differs = DifferingClade(many=True)


class TreeView(Input):
    collapsed = serializers.RegexField(r"^\d{1,5}(\.\d{1,5})*$", required=False, help_text="Branches, as in `3.17`.")
    least_support = serializers.IntegerField(min_value=0, max_value=100, required=False, help_text="In percent.")
    lengths = serializers.ChoiceField(["true", "false"], required=False, help_text="Whether a drawing shows them.")


@routes.get("trees/", Role.VIEWER, page=TreeSerializer)
def list_trees(call: Call) -> QuerySet[Analysis]:
    """Built ones and uploaded references, newest first."""
    return analyses.analyses_of(call.scope, analyses.TREES)


@routes.post("trees/", Role.ANNOTATOR, body=NewTree, returns=Started, status=201, starts_job=True)
def start_tree(call: Call) -> Analysis:
    """What is left out takes the method's default."""
    return analyses.start_tree(call.scope, **start_arguments(call, "outgroup"))


@routes.post("trees/references/", Role.ANNOTATOR, body=NewReference, returns=WholeTree, status=201)
def add_reference_tree(call: Call) -> dict[str, Any]:
    return get_tree(call, analyses.add_reference(call.scope, call.body["name"], call.body["newick"]).pk)


@routes.get("trees/<int:tree_id>/", Role.VIEWER, returns=WholeTree)
def get_tree(call: Call, tree_id: int) -> dict[str, Any]:
    analysis = _tree(call, tree_id)
    found: dict[str, Any] = findings(call, analysis) | {"newick": None, "methods": None, "files": []}
    if analysis.is_done:
        figure = Figure(call.scope, analysis, View())
        found.update(newick=to_newick(figure.tree), methods=paragraph_of(figure), files=list(files_of(analysis)))
    return found


@routes.patch("trees/<int:tree_id>/", Role.ANNOTATOR, body=TreeChange, returns=WholeTree)
def change_tree(call: Call, tree_id: int) -> dict[str, Any]:
    """Rename it, or root it on an outgroup."""
    analyses.change_tree(call.scope, analyses.finished_tree(call.scope, tree_id), **call.body)
    return get_tree(call, tree_id)


@routes.delete("trees/<int:tree_id>/", Role.ANNOTATOR)
def delete_tree(call: Call, tree_id: int) -> None:
    """Your own or, as a curator, anyone's. If it is still being built, that is cancelled."""
    analyses.delete_analysis(call.scope, _tree(call, tree_id))


@routes.get("trees/<int:tree_id>/branches/", Role.VIEWER, page=BranchSerializer)
def list_branches(call: Call, tree_id: int) -> list[dict[str, Any]]:
    numbers = _figure(call, tree_id).numbers
    return [{"number": number, "node": node, "languages": node.leaf_names()} for node, number in numbers.items()][1:]


@routes.get("trees/<int:tree_id>/branches/<int:number>/", Role.VIEWER, returns=WholeBranch)
def get_branch(call: Call, tree_id: int, number: int) -> BranchReport:
    """With the sets that it shares as innovations, and those that speak against it."""
    return branch_report(_figure(call, tree_id), number)


@routes.get("trees/<int:tree_id>/comparison/", Role.VIEWER, query=Against, returns=TreeComparison)
def compare_trees(call: Call, tree_id: int) -> dict[str, Any]:
    found = compare(_figure(call, tree_id).tree, analyses.reference_tree(call.scope, call.query["reference"])[1])
    plain = {name: getattr(found, name) for name in ("distance", "common", "only_in_tree", "only_in_reference")}
    return plain | {"tree_differs": _clades(found.tree_differs), "reference_differs": _clades(found.reference_differs)}


@routes.get(
    "trees/<int:tree_id>/files/<str:file_name>/",
    Role.VIEWER,
    choices={"file_name": list(FILES)},
    query=TreeView,
    download=True,
)
def download_tree(call: Call, tree_id: int, file_name: str) -> FileResponse:
    return tree_file(_figure(call, tree_id), file_name).response()


@routes.get("trees/<int:tree_id>/log/", Role.VIEWER, download=True)
def download_tree_log(call: Call, tree_id: int) -> HttpResponse:
    """What RAxML or MrBayes has written so far."""
    return log_response(_tree(call, tree_id))


def _tree(call: Call, tree_id: int) -> Analysis:
    return get_object_or_404(analyses.analyses_of(call.scope, analyses.TREES), pk=tree_id)


def _figure(call: Call, tree_id: int) -> Figure:
    return Figure(call.scope, analyses.finished_tree(call.scope, tree_id), View.from_query(call.request.GET))


def _clades(differing: dict[Node, bool]) -> list[dict[str, Any]]:
    return [{"languages": node.leaf_names(), "contradicted": clash} for node, clash in differing.items()]
