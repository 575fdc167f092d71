from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.detection.runs import latest_run
from annotation.exchange.exports import export
from annotation.exchange.snapshots import snapshots_of, take_snapshot
from annotation.query import number_in
from engine.formats.matrices import MATRIX_FORMATS


@member()
def exports_page(request: HttpRequest, scope: Scope) -> HttpResponse:
    snapshots = list(snapshots_of(scope))
    context = {
        "snapshots": snapshots,
        "chosen": number_in(request.GET, "snapshot"),
        "has_proposals": latest_run(scope.layer) is not None or any(each.has_proposals for each in snapshots),
        "can_take": scope.role >= Role.ANNOTATOR,
        "matrices": MATRIX_FORMATS,
    }
    return render(request, "exchange/exports.html", context)


@member()
def download(request: HttpRequest, scope: Scope) -> HttpResponseBase:
    snapshot_id, format_name = number_in(request.GET, "snapshot"), request.GET.get("format", "cldf")
    snapshot = None if snapshot_id is None else get_object_or_404(snapshots_of(scope), pk=snapshot_id)
    made = export(scope, format_name, proposals=request.GET.get("proposals") == "true", snapshot=snapshot)
    return made.response_to_browser()


@member(Role.ANNOTATOR)
@require_POST
def new_snapshot(request: HttpRequest, scope: Scope) -> HttpResponse:
    snapshot = take_snapshot(scope, request.POST.get("name", ""))
    messages.success(request, f"Took the snapshot “{snapshot.name}”.")
    return redirect(scope.url("exports"))
