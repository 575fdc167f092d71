"""Why a word is where it is."""

from typing import Any

from annotation.history.models import Touch
from annotation.history.selectors import edits_touching
from annotation.review.board import Board, Row
from annotation.review.correspondences import explain_pair
from annotation.review.odds import Odds
from annotation.review.similar import similar_words
from engine.cognates.evidence import Correspondence
from engine.wordlist import BOUNDARIES

SETS_SHOWN = 4
WORDS_SHOWN = 5
EDITS_SHOWN = 4
EXAMPLES_LISTED = 12


def evidence_context(board: Board, row: Row, other: Row | None, *, all_words: bool = False) -> dict[str, Any]:
    odds = Odds(board)
    group = board.group_of[row]
    words = odds.with_words(row)
    other = other or _closest(board, row, words)
    columns = explain_pair(board, row, other) if other else []
    shown = words if all_words else words[:WORDS_SHOWN]
    described = [(one, board.language_name(one), board.group_of[one].letter, share) for one, share in shown]
    return {
        "board": board,
        "row": row,
        "group": group,
        "language": board.language_name(row),
        "loan": board.loans.get(row.form.pk),
        "certainty": odds.certainty(row),
        "sets": odds.with_sets(row)[:SETS_SHOWN],
        "words": described,
        "more_words": len(words) - len(shown),
        "all_words": all_words,
        "other": other,
        "other_language": other and board.language_name(other),
        "pair_probability": next((share for one, share in words if one is other), None),
        "aligned": ([column.left for column in columns], [column.right for column in columns]),
        "correspondences": [(one, _examples(one)) for one in columns if BOUNDARIES.isdisjoint((one.left, one.right))],
        "similar": similar_words(board, row),
        "edits": edits_touching(board.scope, Touch.Subject.CONCEPT, board.concept.pk)[:EDITS_SHOWN],
    }


def _examples(column: Correspondence) -> str:
    listed = column.examples[:EXAMPLES_LISTED]
    return "\n".join(f"{one.left.text} ~ {one.right.text} ‘{one.left.concept}’" for one in listed)


def _closest(board: Board, row: Row, words: list[tuple[Row, float]]) -> Row | None:
    """Its likeliest partner in another language, from its own set if that has one."""
    own = board.group_of[row].rows
    candidates = [one for one, _ in words] or own
    foreign = [one for one in candidates if one.form.language_id != row.form.language_id]
    return next((one for one in foreign if one in own), foreign[0] if foreign else None)
