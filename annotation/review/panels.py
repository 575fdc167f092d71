"""What the concept page loads beside and above its board: the evidence, the heat map and the dialogs."""

import base64
from typing import Any

import numpy as np
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.query import number_in
from annotation.review.board import Board
from annotation.review.dialogs import DIALOGS
from annotation.review.display import View
from annotation.review.evidence import evidence_context
from annotation.review.odds import Odds
from annotation.wordlists.citations import citation_keys
from annotation.wordlists.steady import steady_reading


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
    return render(request, "review/dialogs/form.html", dialog_context(board, name, request.GET))


def dialog_context(board: Board, name: str, held: QueryDict, *, again: bool = False) -> dict[str, Any]:
    """`again` is for one that was posted and met a conflict: it keeps what was typed."""
    opened = DIALOGS[name](board, held, held if again else None)
    return {
        "action": name,
        "title": opened.title,
        "form": opened.form.again() if again else opened.form,
        "held": opened.held,
        "removal": opened.remove and "Remove the word",
        "preview": opened.preview is not None and board.scope.url("word-segments", **opened.preview),
        "choices": citation_keys(board.scope.dataset),
    }


def _board_on_screen(request: HttpRequest, scope: Scope, concept_id: int) -> Board:
    morphemes = request.GET.get("view", View.WORDS) != View.WORDS
    return Board(scope, concept_id, morphemes, number_in(request.GET, "proposal"))
