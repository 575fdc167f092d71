"""Why a word is where it is."""

from collections.abc import Hashable
from typing import Any

from annotation.access.scope import Scope
from annotation.history.models import Touch
from annotation.history.selectors import edits_touching
from annotation.review.board import Board, Row
from annotation.review.models import Judgment, Status
from annotation.review.odds import Odds
from annotation.review.queue import sheets_of
from annotation.review.similar import similar_words
from annotation.wordlists.models import Form
from engine import wordlist as plain
from engine.cognates.evidence import Correspondence, LanguagePair
from engine.sounds.segmentation import segment

SETS_SHOWN = 4
WORDS_SHOWN = 5
EDITS_SHOWN = 4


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
        "correspondences": [column for column in columns if plain.BOUNDARIES.isdisjoint((column.left, column.right))],
        "similar": similar_words(board, row),
        "edits": edits_touching(board.scope, Touch.Subject.CONCEPT, board.concept.pk)[:EDITS_SHOWN],
    }


def explain_pair(board: Board, left: Row, right: Row) -> list[Correspondence]:
    """The columns of their alignment, each with the other concepts in which the two languages show it."""
    scope = board.scope
    languages = (left.form.language_id, right.form.language_id)
    stored = Form.objects.filter(language__in=languages)
    sides: dict[int, list[plain.Form]] = {language: [] for language in languages}
    columns = ("identifier", "language_id", "concept__name", "text", "segments")
    for identifier, language, concept, text, segments in stored.values_list(*columns):
        sounds = tuple(segments.split()) or segment(text)
        sides[language].append(plain.Form(identifier, str(language), concept, text, sounds))
    judged = _judged_sets(scope, languages)
    sets = _proposed_sets(scope, {form.id for side in sides.values() for form in side}) | judged
    pair = LanguagePair(sides[languages[0]], sides[languages[1]], sets, judged, scope.dataset.alphabet)
    return pair.explain(*(plain.Form("", "", board.concept.name, "", row.segments) for row in (left, right)))


def _closest(board: Board, row: Row, words: list[tuple[Row, float]]) -> Row | None:
    """Its likeliest partner in another language, from its own set if that has one."""
    own = board.group_of[row].rows
    candidates = [one for one, _ in words] or own
    foreign = [one for one in candidates if one.form.language_id != row.form.language_id]
    return next((one for one in foreign if one in own), foreign[0] if foreign else None)


def _judged_sets(scope: Scope, languages: tuple[int, int]) -> dict[str, Hashable]:
    judgments = Judgment.objects.filter(form__language__in=languages).order_by("-span", "-pk")
    rows = judgments.values_list("layer_id", "form__identifier", "cognate_set__identifier")
    return {form: cognate_set for layer, form, cognate_set in rows if layer == scope.layer.pk}


def _proposed_sets(scope: Scope, forms: set[str]) -> dict[str, Hashable]:
    if not scope.layer.with_proposals:
        return {}
    open_sheets = sheets_of(scope.layer).filter(status=Status.OPEN, proposal__isnull=False)
    sets: dict[str, Hashable] = {}
    for items in open_sheets.values_list("proposal__items", flat=True):
        anchors = dict(items["anchors"])
        placed = zip(items["forms"], items["groups"], strict=True)
        sets.update((form, anchors.get(group, group)) for form, group in placed if form in forms)
    return sets
