"""Blind rounds and their agreement."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.query import number_in
from annotation.teams import rounds
from annotation.teams.adjudication import cases_of, take_over_agreement
from annotation.teams.agreement import agreement_of
from annotation.teams.checks import annotators
from annotation.teams.models import Round
from annotation.teams.views.pages import posted_ids, team_page
from annotation.teams.workflow import team_sheets


@team_page()
def round_list(request: HttpRequest, scope: Scope) -> HttpResponse:
    live = Q(cases__concept__removed=False)
    listed = rounds.rounds_of(scope).annotate(
        concepts=Count("cases", filter=live),
        unsettled=Count("cases", filter=live & Q(cases__differences__gt=0, cases__settled=False)),
    )
    rows = [
        (one, rounds.participants(scope, one), one.agreements.filter(concept=None, first=None).first())
        for one in listed
    ]
    return render(request, "teams/rounds.html", {"rounds": rows})


@team_page(Role.CURATOR)
def new_round(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method == "POST":
        opened = rounds.open_round(
            scope,
            request.POST.get("name", ""),
            posted_ids(request.POST, "concept"),
            posted_ids(request.POST, "person"),
            with_proposals="with_proposals" in request.POST,
        )
        return redirect(scope.url("round", opened.pk))
    name = f"Round {rounds.rounds_of(scope).count() + 1}"
    context = {"name": name, "people": annotators(scope), "sheets": team_sheets(scope)}
    return render(request, "teams/new_round.html", context)


@team_page()
def round_page(request: HttpRequest, scope: Scope, round_id: int) -> HttpResponse:
    round_ = get_object_or_404(rounds.rounds_of(scope), pk=round_id)
    people = rounds.participants(scope, round_)
    context = {"round": round_, "people": people, "cases": list(cases_of(round_))}
    if round_.closed:
        return render(request, "teams/closed_round.html", context | _results(round_, number_in(request.GET, "pair")))
    own = next((person for person in people if person.user == scope.user), None)
    return render(request, "teams/open_round.html", context | {"own": own})


@team_page(Role.CURATOR)
@require_POST
def close(request: HttpRequest, scope: Scope, round_id: int) -> HttpResponse:
    return redirect("job", rounds.start_closing(scope, round_id, take_over="take_over" in request.POST).pk)


@team_page(Role.CURATOR)
@require_POST
def take_over(request: HttpRequest, scope: Scope, round_id: int) -> HttpResponse:
    edit = take_over_agreement(scope, round_id)
    messages.success(request, f"{edit.summary}." if edit else "The team has all the agreed sets already.")
    return redirect(scope.url("round", round_id))


@team_page(Role.CURATOR)
@require_POST
def delete(request: HttpRequest, scope: Scope, round_id: int) -> HttpResponse:
    kept = ", ".join(f"“{layer.name}”" for layer in rounds.delete_round(scope, round_id))
    messages.success(
        request, "Deleted the round." + f" The work done in it stays, as layers on the overview: {kept}." * bool(kept)
    )
    return redirect(scope.url("rounds"))


def _results(round_: Round, pair_id: int | None) -> dict[str, Any]:
    measured = agreement_of(round_)
    pairs = list(measured.filter(concept=None, first__isnull=False))
    pair = next((one for one in pairs if one.pk == pair_id), None)
    chosen = measured.filter(first=pair.first, second=pair.second) if pair else measured.filter(first=None)
    by_concept = {one.concept_id: one for one in chosen}
    cases = sorted(cases_of(round_), key=lambda case: (case.settled, not case.differences))
    return {
        "overall": measured.filter(concept=None, first=None).first(),
        "pairs": pairs,
        "pair": pair,
        "rows": [(case, by_concept.get(case.concept_id)) for case in cases],
        "unsettled": [case for case in cases if case.differences and not case.settled],
        "unanimous": sum(case.differences == 0 for case in cases),
        "to_take_over": any(case.differences == 0 and not case.settled for case in cases),
    }
