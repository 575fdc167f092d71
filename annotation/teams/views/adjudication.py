"""The page on which a concept's differences are decided."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.review.board import Board, Row
from annotation.review.display import hue_of
from annotation.review.models import read_span
from annotation.teams import adjudication
from annotation.teams.comparison import Block, Comparison, Item
from annotation.teams.discussion import in_threads
from annotation.teams.models import Comment
from annotation.teams.rounds import participants, rounds_of
from annotation.teams.views.pages import posted_ids, posted_number, team_page
from annotation.wordlists.steady import steady_reading


@dataclass(frozen=True, slots=True)
class Word:
    language: str
    row: Row
    remarks: list[str]  # people's doubts and notes


class Table:
    """A comparison made ready for its template."""

    def __init__(self, comparison: Comparison, board: Board, names: list[str]) -> None:
        self.comparison, self.board, self.names = comparison, board, names
        self.forms = {form.pk: form for form in board.forms}
        self.views = [comparison.letters_in(column) for column in range(len(names) + 1)]
        self.shows_team = bool(self.views[-1]) or any(map(comparison.team.speaks_of, comparison.disputed_loans))

    def context(self, settled: bool) -> dict[str, Any]:
        comparison = self.comparison
        return {
            "columns": self.names + ["Team now"] * self.shows_team,
            "disputes": [[self._choice(block, settled) for block in dispute] for dispute in comparison.disputes],
            "loans": [self._loan(form_id, settled) for form_id in comparison.disputed_loans],
            "agreed": [self._block(block) for block in comparison.agreed],
            "letters": [block.letter for block in comparison.blocks],
            "differences": comparison.differences,
        }

    def _block(self, block: Block) -> dict[str, Any]:
        places = {form_id: place for place, form_id in enumerate(self.forms)}
        words = [self._word(item) for item in sorted(block.items, key=lambda item: places[item[0]])]
        return {"letter": block.letter, "hue": hue_of(block.letter), "words": words}

    def _choice(self, block: Block, settled: bool) -> dict[str, Any]:
        said = [view.get(block, "") for view in self.views]
        shown = said if self.shows_team else said[:-1]
        cells = [(letter, letter and hue_of(letter)) for letter in shown]
        return self._block(block) | {"cells": cells, "chosen": said[-1] if settled else ""}

    def _loan(self, form_id: int, settled: bool) -> dict[str, Any]:
        opinions = [*self.comparison.people, *[self.comparison.team] * self.shows_team]
        said = ["loan" if form_id in one.loans else "inherited" if one.speaks_of(form_id) else "" for one in opinions]
        sources = [one.loans.get(form_id, "") for one in opinions]
        cells = list(zip(said, sources, strict=True))
        return {"word": self._word((form_id, "")), "cells": cells, "chosen": said[-1] if settled else ""}

    def _word(self, item: Item) -> Word:
        form_id, span = item
        row = Row("", self.forms[form_id], read_span(span), None, self.board.scope.dataset.alphabet)
        remarks = []
        for name, opinion in zip(self.names, self.comparison.people, strict=True):
            if vote := opinion.votes.get(item):
                said = ["doubtful"] * vote.doubt + ["in a second set too"] * (item in opinion.further_sets)
                remarks += [f"{name}: {remark}" for remark in (*said, vote.note) if remark]
        return Word(self.board.language_name(row), row, remarks)


@team_page()
def compare(request: HttpRequest, scope: Scope, round_id: int, concept_id: int) -> HttpResponse:
    return _page(request, scope, round_id, concept_id)


def _page(request: HttpRequest, scope: Scope, round_id: int, concept_id: int) -> HttpResponse:
    with steady_reading():
        round_ = get_object_or_404(rounds_of(scope), pk=round_id)
        comparison = adjudication.compare_concept(scope, round_, concept_id)
        board = Board(scope, concept_id, proposal_id=None)
        cases = list(adjudication.cases_of(round_))
        place = [case.concept_id for case in cases].index(concept_id)
        others = [case for case in cases[place + 1 :] + cases[:place] if case.differences and not case.settled]
        names = [person.user.username for person in participants(scope, round_)]
        context = Table(comparison, board, names).context(cases[place].settled) | {
            "round": round_,
            "case": cases[place],
            "version": board.sheet.version,
            "others": others,
            "reason": request.POST.get("reason", cases[place].reason if cases[place].settled else ""),
            "comments": in_threads(
                Comment.objects.filter(layer__in=round_.layers.all(), concept=concept_id).select_related("author")
            ),
            "agreement": round_.agreements.filter(concept=concept_id, first=None).first(),
        }
    return render(request, "teams/compare.html", context)


@team_page(Role.CURATOR)
@require_POST
def settle(request: HttpRequest, scope: Scope, round_id: int, concept_id: int) -> HttpResponse:
    posted = request.POST
    try:
        case = adjudication.settle(
            scope,
            round_id,
            concept_id,
            posted_number(posted, "version"),
            {name.removeprefix("set-"): str(posted[name]) for name in posted if name.startswith("set-")},
            posted.get("reason", ""),
            loans=[form_id for form_id in posted_ids(posted, "word") if posted.get(f"loan-{form_id}") == "loan"],
        )
    except Conflict as conflict:
        messages.error(request, f"Not settled. {conflict} These are the differences as they stand now.")
        page = _page(request, scope, round_id, concept_id)
        page.status_code = 409
        return page
    messages.success(request, f"Settled “{case.concept.name}”.")
    unsettled = adjudication.open_disagreements(scope).filter(round=round_id)
    following = unsettled.filter(concept__position__gt=case.concept.position).first() or unsettled.first()
    return redirect(scope.url("compare", round_id, following.concept_id) if following else scope.url("round", round_id))
