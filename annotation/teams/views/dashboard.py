from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.access.scope import Scope
from annotation.history.selectors import edits_of
from annotation.review.models import Status
from annotation.review.queue import progress_of
from annotation.teams.adjudication import open_disagreements
from annotation.teams.dashboard import progress_by_person
from annotation.teams.discussion import comments_of
from annotation.teams.rounds import participants, rounds_of
from annotation.teams.views.pages import team_page
from annotation.teams.workflow import team_sheets

SHOWN = 8


@team_page()
def dashboard(request: HttpRequest, scope: Scope) -> HttpResponse:
    own = team_sheets(scope).filter(assignee=scope.user, status=Status.OPEN).exclude(concept__in=scope.hidden)
    disagreements = open_disagreements(scope)
    progress = progress_of(scope.layer)
    context = {
        "progress": progress,
        "awaiting": progress.done - progress.approved,
        "own_open": own.count(),
        "sent_back": own.exclude(returned_because=""),
        "own_rounds": [
            (round_, person, round_.cases.filter(concept__removed=False).count())
            for round_ in rounds_of(scope).filter(closed=None, layers__owner=scope.user)
            for person in participants(scope, round_)
            if person.user == scope.user
        ],
        "people": progress_by_person(scope),
        "disagreements": disagreements[:SHOWN],
        "disagreement_count": disagreements.count(),
        "edits": edits_of(scope)[:SHOWN],
        "comments": comments_of(scope).reverse()[:SHOWN],
    }
    return render(request, "teams/dashboard.html", context)
