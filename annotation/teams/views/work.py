"""Assigning, approving and sending back."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.history.models import Edit
from annotation.query import number_in
from annotation.review.models import Status
from annotation.review.queue import Filter, Order
from annotation.teams import workflow
from annotation.teams.checks import annotators
from annotation.teams.views.pages import posted_ids, posted_number, team_page
from engine.errors import InputError


@team_page()
def assignments(request: HttpRequest, scope: Scope) -> HttpResponse:
    sheets = workflow.team_sheets(scope).select_related("assignee", "reviewer")
    status, person = request.GET.get("status"), number_in(request.GET, "person")
    if status in Status.values:
        sheets = sheets.filter(status=status)
    if person is not None:
        sheets = sheets.filter(assignee=person or None)
    context = {"sheets": sheets, "people": annotators(scope), "statuses": Status, "status": status, "person": person}
    return render(request, "teams/assignments.html", context)


@team_page(Role.CURATOR)
@require_POST
def assign(request: HttpRequest, scope: Scope) -> HttpResponse:
    people = [] if "nobody" in request.POST else posted_ids(request.POST, "person")
    if not people and "nobody" not in request.POST:
        raise InputError("Choose whom to assign the concepts to.")
    _report(request, workflow.assign(scope, posted_ids(request.POST, "concept"), people))
    return redirect(scope.url("assignments"))


@team_page(Role.CURATOR)
@require_POST
def approve_chosen(request: HttpRequest, scope: Scope) -> HttpResponse:
    versions = {pk: posted_number(request.POST, f"version-{pk}") for pk in posted_ids(request.POST, "concept")}
    _report(request, workflow.approve(scope, versions))
    return redirect(scope.url("assignments"))


@member(Role.CURATOR)
@require_POST
def approve(request: HttpRequest, scope: Scope, concept_id: int) -> HttpResponse:
    _report(request, workflow.approve(scope, {concept_id: posted_number(request.POST, "version")}))
    return _next_to_approve(scope, concept_id)


@member(Role.CURATOR)
@require_POST
def send_back(request: HttpRequest, scope: Scope, concept_id: int) -> HttpResponse:
    version, reason = posted_number(request.POST, "version"), request.POST.get("reason", "")
    _report(request, workflow.send_back(scope, concept_id, version, reason))
    return _next_to_approve(scope, concept_id)


def _report(request: HttpRequest, edit: Edit | None) -> None:
    messages.success(request, f"{edit.summary.rstrip('.')}." if edit else "Nothing needed changing.")


def _next_to_approve(scope: Scope, after: int) -> HttpResponse:
    sheets = list(workflow.team_sheets(scope).values_list("concept_id", "status"))
    place = [concept_id for concept_id, _ in sheets].index(after)
    for concept_id, status in sheets[place:] + sheets[:place]:
        if status == Status.REVIEWED and concept_id not in scope.hidden:
            return redirect(scope.url("concept", concept_id, order=Order.LIST, only=Filter.REVIEWED))
    return redirect(scope.url("team"))
