from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.query import number_in
from annotation.trees import analyses
from annotation.trees.analyses import CURVES, TREES, analyses_of, finished_tree
from annotation.trees.branches import branch_report
from annotation.trees.changes import changes_of, changes_since
from annotation.trees.curves import CURVE_FILES, curve_drawing, curve_file, ranked_concepts
from annotation.trees.display import inline_svg, linked_svg, policies, side_by_side
from annotation.trees.figure import Figure, View
from annotation.trees.files import files_of, log_response, paragraph_of, tree_file
from annotation.trees.forms import CurveForm, TreeForm
from annotation.trees.models import Analysis, default_name
from annotation.trees.parts import log_of
from engine.trees.comparison import compare
from engine.trees.paragraph import rooting_sentence
from engine.trees.programs import PROGRAMS

SHOWN_LOG = 6000  # characters
LISTED = 100


@member()
def tree_list(request: HttpRequest, scope: Scope) -> HttpResponse:
    return _list(request, scope, TreeForm(scope, initial=_earlier(request, scope)))


@member()
def curve_list(request: HttpRequest, scope: Scope) -> HttpResponse:
    return _list(request, scope, CurveForm(scope, initial=_earlier(request, scope)))


@member(Role.ANNOTATOR)
@require_POST
def start_tree(request: HttpRequest, scope: Scope) -> HttpResponse:
    return _start(request, scope, TreeForm(scope, request.POST), analyses.start_tree)


@member(Role.ANNOTATOR)
@require_POST
def start_curve(request: HttpRequest, scope: Scope) -> HttpResponse:
    return _start(request, scope, CurveForm(scope, request.POST), analyses.start_curve)


@member(Role.ANNOTATOR)
@require_POST
def add_reference(request: HttpRequest, scope: Scope) -> HttpResponse:
    reference = analyses.add_reference(scope, "", request.FILES.get("file") or request.POST.get("newick", ""))
    return redirect(scope.url("tree", reference.pk))


@member()
def tree(request: HttpRequest, scope: Scope, tree_id: int) -> HttpResponse:
    analysis = get_object_or_404(analyses_of(scope, TREES), pk=tree_id)
    if not analysis.is_done:
        return render(request, "trees/unfinished.html", _about(scope, analysis))
    figure = Figure(scope, analysis, View.from_query(request.GET))
    selected = number_in(request.GET, "branch")
    context = {
        "figure": figure,
        "svg": linked_svg(figure, selected),
        "files": {figure.address("tree-file", name): file for name, file in files_of(analysis).items()},
        "supports": sorted({0, 50, 70, 90, figure.view.least_support}),
        "paragraph": paragraph_of(figure),
        "others": analyses.comparable(scope, but=analysis),
        "languages": [(name, figure.identifiers[name]) for name in sorted(figure.tree.leaf_names(), key=str.casefold)],
        "rooting": rooting_sentence(figure.outgroup, figure.beside_outgroup),
    }
    return render(request, "trees/tree.html", _about(scope, analysis) | context | _branch(figure, selected))


@member()
def branch(request: HttpRequest, scope: Scope, tree_id: int) -> HttpResponse:
    figure = _figure(request, scope, tree_id)
    context = {"figure": figure, "analysis": figure.analysis, "can_build": scope.role >= Role.ANNOTATOR}
    return render(request, "trees/_branch.html", context | _branch(figure, number_in(request.GET, "branch")))


@member()
def comparison(request: HttpRequest, scope: Scope, tree_id: int) -> HttpResponse:
    figure = _figure(request, scope, tree_id)
    chosen = request.GET.get("reference", "")
    name, reference = analyses.reference_tree(scope, chosen)
    found = compare(figure.tree, reference)
    other = None if chosen == analyses.SUBGROUPS else finished_tree(scope, int(chosen))
    context = {
        "analysis": figure.analysis,
        "changes": changes_of(scope, figure.analysis),
        "reference": name,
        "other": other,
        "other_changes": other and changes_of(scope, other),
        "chosen": chosen,
        "others": analyses.comparable(scope, but=figure.analysis),
        "comparison": found,
        **side_by_side(figure, reference, found),
    }
    return render(request, "trees/comparison.html", context)


@member()
def download(request: HttpRequest, scope: Scope, tree_id: int, file_name: str) -> HttpResponseBase:
    return tree_file(_figure(request, scope, tree_id), file_name).response()


@member(Role.ANNOTATOR)
@require_POST
def change(request: HttpRequest, scope: Scope, tree_id: int) -> HttpResponse:
    """Gives the tree a new name, or else roots it: on the chosen languages, or at its midpoint."""
    tree = finished_tree(scope, tree_id)
    if "name" in request.POST:
        analyses.change_tree(scope, tree, name=request.POST["name"])
    else:
        analyses.change_tree(
            scope, tree, outgroup=[] if "midpoint" in request.POST else request.POST.getlist("outgroup")
        )
    return redirect(scope.url("tree", tree_id))


@member(Role.ANNOTATOR)
@require_POST
def delete(request: HttpRequest, scope: Scope, tree_id: int) -> HttpResponse:
    analysis = get_object_or_404(analyses_of(scope), pk=tree_id)
    analyses.delete_analysis(scope, analysis)
    return redirect(scope.url("curves" if analysis.kind in CURVES else "trees"))


@member()
def log(request: HttpRequest, scope: Scope, tree_id: int) -> HttpResponse:
    analysis = get_object_or_404(analyses_of(scope), pk=tree_id)
    if request.headers.get("HX-Request"):
        return render(request, "trees/_log.html", {"analysis": analysis, "log": log_of(analysis)[-SHOWN_LOG:]})
    return log_response(analysis)


@member()
def curve(request: HttpRequest, scope: Scope, curve_id: int) -> HttpResponse:
    analysis = get_object_or_404(analyses_of(scope, CURVES), pk=curve_id)
    if not analysis.is_done:
        return render(request, "trees/unfinished.html", _about(scope, analysis))
    distances = {point["concepts"]: point["distance"] for point in analysis.report["points"]}
    ranking = [(*ranked, distances.get(rank)) for rank, ranked in enumerate(ranked_concepts(analysis), start=1)]
    context = {"svg": inline_svg(curve_drawing(analysis)), "ranking": ranking, "files": CURVE_FILES}
    return render(request, "trees/curve.html", _about(scope, analysis) | context)


@member()
def download_curve(request: HttpRequest, scope: Scope, curve_id: int, file_name: str) -> HttpResponseBase:
    return curve_file(get_object_or_404(analyses_of(scope, CURVES), pk=curve_id), file_name).response()


def _start(request: HttpRequest, scope: Scope, form: TreeForm, start: Callable[..., Analysis]) -> HttpResponse:
    if form.is_valid():
        started = start(scope, form.settings, **{name: form.cleaned_data[name] for name in form.BESIDE_SETTINGS})
        return redirect(scope.url(started.kind, started.pk))
    return _list(request, scope, form)


def _list(request: HttpRequest, scope: Scope, form: TreeForm) -> HttpResponse:
    template, kinds = ("trees/curves.html", CURVES) if isinstance(form, CurveForm) else ("trees/trees.html", TREES)
    rows = list(analyses_of(scope, kinds)[:LISTED])
    changes = changes_since(scope, rows)
    context = {
        "rows": [(analysis, changes[analysis.pk]) for analysis in rows],
        "form": form,
        "can_build": scope.role >= Role.ANNOTATOR,
        "missing": [program for program in PROGRAMS.values() if not program.path()],
    }
    return render(request, template, context, status=400 if form.errors else 200)


def _earlier(request: HttpRequest, scope: Scope) -> dict[str, Any]:
    """The settings of the analysis that is to be made again."""
    earlier = analyses_of(scope).filter(pk=number_in(request.GET, "like") or 0).first()
    if not earlier or not earlier.job:
        return {}
    sample_sets = {True: "yes", False: "no"}.get(earlier.parameters["sample_sets"])
    return {
        **earlier.parameters,
        **earlier.job.parameters,
        "sample_sets": sample_sets,
        # The method's own name must follow a change of method.
        "name": "" if earlier.name == default_name(earlier.settings) else earlier.name,
        "snapshot": earlier.snapshot_id if earlier.from_snapshot else None,
        "outgroup": earlier.outgroup,
    }


def _about(scope: Scope, analysis: Analysis) -> dict[str, Any]:
    return {
        "analysis": analysis,
        "list_page": "curves" if analysis.kind in CURVES else "trees",
        "changes": changes_of(scope, analysis),
        "policies": policies(analysis),
        "has_log": analysis.settings.method in PROGRAMS,
        "can_build": scope.role >= Role.ANNOTATOR,
        "can_delete": scope.role >= analyses.role_to_delete(scope, analysis),
    }


def _figure(request: HttpRequest, scope: Scope, tree_id: int) -> Figure:
    return Figure(scope, finished_tree(scope, tree_id), View.from_query(request.GET))


def _branch(figure: Figure, number: int | None) -> dict[str, Any]:
    if number is None:
        return {}
    report = branch_report(figure, number)
    toggled = replace(figure.view, collapsed=figure.view.collapsed ^ {number})
    return {
        "branch": report,
        "clade_name": figure.clade_name(report.node),
        "languages_below": [figure.identifiers[name] for name in report.node.leaf_names()],
        "is_collapsed": number in figure.view.collapsed,
        "toggle": f"{figure.address(view=toggled, branch=number)}#branch-{number}",
    }
