"""A board made ready for its template."""

from collections import Counter
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import Any

from django.db import models
from django.template.defaultfilters import pluralize
from django.utils.safestring import SafeString, mark_safe

from annotation.review.alignments import Alignment, align_group
from annotation.review.board import UNSORTED, Board, Group, Row, letter_place
from annotation.review.odds import Odds
from annotation.tags import percent, sound_cells
from engine.sounds.slices import stretches

NAME_NEXT_BEST_FROM = 0.15
FOLD_CONCEPTS_ABOVE = 120  # words
FOLD_SETS_ABOVE = 16
FOLDED_SHOWS = 5  # of the surest words, and as many of the least sure
GOLDEN_ANGLE = 137.5  # keeps the hues of sets apart


class View(models.TextChoices):
    WORDS = "words"
    MORPHEMES = "morphemes"
    GRID = "grid"


@dataclass(frozen=True, slots=True)
class SetDisplay:
    group: Group
    state: str
    rows: SafeString
    folded: int
    other_concepts: list[str]
    aligned_by_hand: bool
    columns: int
    in_other_view: int  # its members under this concept that this view has no row for

    @property
    def title(self) -> str:
        size, unjudged = len(self.group.rows), len(self.group.unjudged)
        if self.state == "unsorted":
            return f"{size} in no set. A letter moves one to that set, + starts a set, and a loan needs none."
        return f"{size - unjudged} judged, {unjudged} proposed" if self.state == "mixed" else f"{size} {self.state}"

    @property
    def headed(self) -> bool:
        """A lone word with nothing to say about its set takes one line."""
        stored = self.group.cognate_set
        described = stored is not None and bool(stored.proto_form or stored.note or stored.sources)
        return (
            len(self.group.rows) > 1
            or self.state == "unsorted"
            or described
            or bool(self.other_concepts or self.in_other_view)
        )


def board_context(board: Board, view: str) -> dict[str, Any]:
    odds = Odds(board)
    fold = len(board.rows) > FOLD_CONCEPTS_ABOVE
    context: dict[str, Any] = {
        "board": board,
        "view": view,
        "views": View.choices,
        "suggestions": [(one, one.row and board.language_name(one.row)) for one in odds.suggestions()]
        if board.scope.can_edit
        else [],
        "unjudged": board.unjudged,
    }
    if view == View.GRID:
        context["grid"] = _grid(board, odds)
    else:
        sizes = Counter(judgment.cognate_set_id for judgment in board.judgments)
        context["sets"] = [_set_display(board, odds, group, fold, sizes) for group in board.groups]
    return context


def _set_display(board: Board, odds: Odds, group: Group, fold: bool, sizes: Counter[int]) -> SetDisplay:
    if group.key == UNSORTED:
        alignment = Alignment({row: list(row.segments) for row in group.rows}, set(), set())
        state, fold = "unsorted", False
    else:
        alignment = align_group(board, group)
        state = "proposed" if group.cognate_set is None else "mixed" if group.unjudged else "judged"
    certainties = {row: odds.certainty(row) for row in group.rows}
    hidden: set[Row] = set()
    if fold and len(group.rows) > FOLD_SETS_ABOVE:
        ranked = sorted(group.rows, key=lambda row: certainties[row] or 1)
        hidden = set(ranked[FOLDED_SHOWS:-FOLDED_SHOWS])
    rows = mark_safe("".join(_row(board, odds, row, alignment, certainties[row], row in hidden) for row in group.rows))
    outside = board.elsewhere.get(group.cognate_set.pk, []) if group.cognate_set else []
    concepts = list(dict.fromkeys(judgment.form.concept.name for judgment in outside))
    unshown = sizes[group.cognate_set.pk] - len(group.rows) + len(group.unjudged) if group.cognate_set else 0
    return SetDisplay(group, state, rows, len(hidden), concepts, bool(alignment.kept), max(alignment.width, 1), unshown)


def _row(board: Board, odds: Odds, row: Row, alignment: Alignment, certainty: float | None, folded: bool) -> str:
    """Not in a template, where rows would take most of a key stroke's time. All text passes through `escape`."""
    name, branch = board.languages[row.form.language_id]
    best, doubtful = odds.next_best(row), row in odds.doubtful
    marks = _marks(board, row, alignment)
    if doubtful and best and best[1] >= NAME_NEXT_BEST_FROM:
        marks.append(("next-best", f"Next best set, at {percent(best[1])}: press =", f"or {best[0].letter}"))
    badges = "".join(
        f'<span class="badge {kind}" title="{escape(why)}">{escape(text)}</span>' for kind, why, text in marks
    )
    classes = "word" + " proposed" * (row.judgment is None) + " doubtful" * doubtful + " folded" * folded
    figure, next_best = "" if certainty is None else f"{certainty:.3f}", best[0].letter if best else ""
    language, text = escape(f"{name} ({branch})" if branch else name), escape(row.form.text)
    return (
        f'<div class="{classes}" role="option" aria-selected="false" tabindex="-1" draggable="true" '
        f'data-row="{row.key}" data-certainty="{figure}" data-next-best="{escape(next_best)}">'
        f'<span class="language" title="{language}">{escape(name)}</span>'
        f'<span class="form ipa" title="{text}">{_in_its_word(row) if row.span else text}</span>'
        f"{sound_cells(alignment.cells[row], board.scope.dataset.alphabet, alignment.ignored)}"
        f'<span class="marks">{badges}</span><span class="odds">{percent(certainty)}</span></div>'
    )


def _in_its_word(row: Row) -> str:
    pieces = stretches(row.word_segments, row.span)
    return "".join(
        f"<mark>{escape(text)}</mark>" if is_in else f"<span>{escape(text)}</span>" for text, is_in in pieces
    )


def _marks(board: Board, row: Row, alignment: Alignment | None = None) -> list[tuple[str, str, str]]:
    """The style, explanation and text of each badge."""
    marks = []
    judgment, loan = row.judgment, board.loans.get(row.form.pk)
    if judgment and judgment.doubt:
        marks.append(("warn", "A doubtful judgment", "doubt"))
    if loan:
        marks.append(("info", f"Borrowed from {loan.source}" if loan.source else "Borrowed", "loan"))
    if note := (judgment and judgment.note) or (alignment and row.form.note):  # the grid has no room for a word's
        marks.append(("", note[:300], "note"))
    if judgment and (judgment.stale or (judgment.alignment and alignment and row not in alignment.kept)):
        marks.append(("bad", "The word or its set has changed since it was aligned or sliced. ) keeps it.", "stale"))
    if comments := len(board.comments.get(row, ())):
        marks.append(("info", f"{comments} comment{pluralize(comments)} on this word or its set", "@"))
    if row.form.stale:
        marks.append(("bad", "The form has changed, and its segments have not. ! corrects or keeps them.", "sounds"))
    if board.proposal and judgment is None and row.form.version and row.form.version > board.proposed_at:
        marks.append(("bad", "The word has changed since this was proposed", "edited"))
    return marks


def hue_of(letter: str) -> int:
    return round(GOLDEN_ANGLE * letter_place(letter)) % 360


def _grid(board: Board, odds: Odds) -> list[dict[str, Any]]:
    hues = {group: hue_of(group.letter or "A") for group in board.groups}
    words = []
    for form, parts in groupby(board.rows.values(), key=lambda row: row.form):
        cells = []
        for row in parts:
            certainty = odds.certainty(row)
            best = odds.next_best(row)
            cells.append(
                {
                    "row": row,
                    "letter": board.group_of[row].letter,
                    "hue": hues[board.group_of[row]],
                    "certainty": certainty,
                    "doubtful": row in odds.doubtful,
                    "next_best": best[0].letter if best else "",
                    "marks": _marks(board, row),
                }
            )
        words.append({"language": board.languages[form.language_id][0], "form": form, "cells": cells})
    return words
