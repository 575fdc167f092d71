"""How often two languages show each pair of sounds elsewhere: the core of the evidence for a pair of words."""

from collections import defaultdict
from collections.abc import Hashable

import orjson
from django.db.models import QuerySet

from annotation.prepared import prepared_values
from annotation.review.board import Board, Row, sounds_of
from annotation.review.models import Judgment, Sheet, Status
from annotation.wordlists.models import Form
from engine import wordlist as plain
from engine.cognates.evidence import Correspondence, LanguagePair


def explain_pair(board: Board, left: Row, right: Row) -> list[Correspondence]:
    """The columns of their alignment, each with the other concepts in which the two languages show it."""
    layer, alphabet = board.scope.layer, board.scope.dataset.alphabet
    languages = (left.form.language_id, right.form.language_id)
    sides: dict[int, list[plain.Form]] = {language: [] for language in languages}
    of_concept = defaultdict(list)
    for identifier, language, concept_id, concept, text, segments in _words(*languages):
        sounds = sounds_of(segments, text, alphabet)
        sides[language].append(plain.Form(identifier, str(language), concept, text, sounds))
        of_concept[concept_id].append(identifier)
    judged = {form: cognate_set for layer_id, form, cognate_set in _judgments(*languages) if layer_id == layer.pk}
    proposed = _proposed_sets(layer.pk, of_concept) if layer.with_proposals else {}
    pair = LanguagePair(sides[languages[0]], sides[languages[1]], proposed | judged, judged, alphabet)
    return pair.explain(*(plain.Form("", "", board.concept.name, "", row.segments) for row in (left, right)))


def _proposed_sets(layer_id: int, of_concept: dict[int, list[str]]) -> dict[str, Hashable]:
    sets: dict[str, Hashable] = {}
    for concept_id, text in _open_proposals(layer_id):
        items = orjson.loads(text)
        anchors, forms = dict(items["anchors"]), items["forms"]
        for form in of_concept[concept_id]:
            if form in forms:
                group = items["groups"][forms.index(form)]
                sets[form] = anchors.get(group, group)
    return sets


@prepared_values
def _words(left: int, right: int) -> QuerySet[Form, tuple[str, int, int, str, str, str]]:
    forms = Form.objects.filter(language__in=(left, right))
    return forms.values_list("identifier", "language_id", "concept_id", "concept__name", "text", "segments")


@prepared_values
def _judgments(left: int, right: int) -> QuerySet[Judgment, tuple[int, str, str]]:
    """Of every layer, so that the planner starts from the forms. A word's first whole-word judgment comes last."""
    judgments = Judgment.objects.filter(form__language__in=(left, right)).order_by("-span", "-pk")
    return judgments.values_list("layer_id", "form__identifier", "cognate_set__identifier")


@prepared_values
def _open_proposals(layer: int) -> QuerySet[Sheet, tuple[int, str]]:
    sheets = Sheet.objects.filter(layer=layer, status=Status.OPEN, proposal__isnull=False)
    return sheets.values_list("concept_id", "proposal__items")
