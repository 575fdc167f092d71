"""What the concept page loads beside and above its board: the evidence, the heat map and the dialogs."""

import base64

import numpy as np
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.query import number_in
from annotation.review.board import Board
from annotation.review.display import View
from annotation.review.evidence import evidence_context
from annotation.review.odds import Odds
from annotation.wordlists.citations import citation_keys
from annotation.wordlists.steady import steady_reading

DIALOGS = ("annotate", "describe", "correct-word", "add-word")


@member()
def evidence(request: HttpRequest, scope: Scope, concept_id: int) -> HttpResponse:
    with steady_reading():
        board = _board_on_screen(request, scope, concept_id)
        if (row := board.rows.get(request.GET.get("row", ""))) is None:
            return HttpResponse()
        other = board.rows.get(request.GET.get("other", ""))
        context = evidence_context(board, row, other, all_words="all" in request.GET)
        return render(request, "review/_evidence.html", context)


@member()
def heat_map(request: HttpRequest, scope: Scope, concept_id: int) -> HttpResponse:
    board = _board_on_screen(request, scope, concept_id)
    odds = Odds(board)
    data = {
        "shades": base64.b64encode(np.rint(odds.pairs * 255).astype(np.uint8).tobytes()).decode(),
        "rows": [[row.key, board.group_of[row].letter, board.describe([row])] for row in odds.rows],
    }
    return render(request, "review/dialogs/heat-map.html", {"board": board, "data": data})


@member(Role.ANNOTATOR)
def dialog(request: HttpRequest, scope: Scope, concept_id: int, name: str) -> HttpResponse:
    if name not in DIALOGS:
        raise Http404
    board = _board_on_screen(request, scope, concept_id)
    row = board.rows.get(request.GET.get("row", "")) if name == "add-word" else board.row(request.GET.get("row", ""))
    context = {
        "board": board,
        "row": row,
        "group": row and board.group_of[row],
        "language": row and board.language_name(row),
        "loan": row and board.loans.get(row.form.pk),
        "citation_keys": citation_keys(scope.dataset),
    }
    return render(request, f"review/dialogs/{name}.html", context)


def _board_on_screen(request: HttpRequest, scope: Scope, concept_id: int) -> Board:
    morphemes = request.GET.get("view", View.WORDS) != View.WORDS
    return Board(scope, concept_id, morphemes, number_in(request.GET, "proposal"))
