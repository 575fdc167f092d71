"""How often two languages show each pair of sounds elsewhere: the core of the evidence for a pair of words."""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache
from itertools import chain

from django.db.models import QuerySet

from annotation.access.scope import Scope
from annotation.detection.models import Proposal
from annotation.prepared import prepared_values
from annotation.review.board import Board, Row
from annotation.review.models import Judgment, Sheet, Status, in_layer
from annotation.wordlists.models import Form
from engine import wordlist as plain
from engine.cognates.evidence import Correspondence, LanguagePair

LANGUAGES_KEPT = 128
PROPOSALS_KEPT = 4096

ByConcept = dict[int, list[plain.Form]]


def explain_pair(board: Board, left: Row, right: Row) -> list[Correspondence]:
    """The columns of their alignment, each with the other concepts in which the two languages show it."""
    layer, alphabet = board.scope.layer, board.scope.dataset.alphabet
    languages = (left.form.language_id, right.form.language_id)
    sides = [_words_of(language, board.scope.dataset.words_key) for language in languages]
    judged = dict(_judgments(layer.pk, *languages))
    proposed = _proposed_sets(board.scope, sides) if layer.with_proposals else {}
    left_words, right_words = (list(chain.from_iterable(side.values())) for side in sides)
    pair = LanguagePair(left_words, right_words, proposed | judged, judged, alphabet)
    return pair.explain(*(plain.Form("", "", board.concept.name, "", row.segments) for row in (left, right)))


@lru_cache(maxsize=LANGUAGES_KEPT)
def _words_of(language_id: int, words_key: Hashable) -> ByConcept:
    words = defaultdict(list)
    for name, concept_id, concept, text, segments in _words(language_id):
        words[concept_id].append(plain.Form(name, str(language_id), concept, text, tuple(segments.split())))
    return dict(words)


def _proposed_sets(scope: Scope, sides: list[ByConcept]) -> dict[str, Hashable]:
    current = _open_proposals(scope.layer.pk)
    known = {proposal: _sets_by_form(scope.dataset.history_key, proposal) for _, proposal in current}
    if unread := [proposal for proposal, sets in known.items() if not sets]:
        for proposal, items in Proposal.objects.filter(pk__in=unread).values_list("pk", "items"):
            anchors, groups = dict(items["anchors"]), items["groups"]
            known[proposal].update(dict(zip(items["forms"], map(anchors.get, groups, groups), strict=True)))
    return {
        form.id: known[proposal][form.id]
        for side in sides
        for concept, proposal in current
        for form in side.get(concept, ())
        if form.id in known[proposal]
    }


@lru_cache(maxsize=PROPOSALS_KEPT)
def _sets_by_form(history_key: Hashable, proposal_id: int) -> dict[str, Hashable]:
    """Empty until it is filled in. A proposal never changes, and every word's evidence needs all that are open."""
    return {}


@prepared_values
def _words(language: int) -> QuerySet[Form, tuple[str, int, str, str, str]]:
    """Sounds that are only guessed from a spelling are no evidence."""
    forms = Form.objects.filter(language=language, guessed=False).exclude(segments="").order_by("pk")
    return forms.values_list("identifier", "concept_id", "concept__name", "text", "segments")


@prepared_values
def _judgments(layer: int, left: int, right: int) -> QuerySet[Judgment, tuple[str, str]]:
    """A word's first whole-word judgment comes last."""
    judgments = Judgment.objects.filter(in_layer(layer), form__language__in=(left, right)).order_by("-span", "-pk")
    return judgments.values_list("form__identifier", "cognate_set__identifier")


@prepared_values
def _open_proposals(layer: int) -> QuerySet[Sheet, tuple[int, int]]:
    sheets = Sheet.objects.filter(layer=layer, status=Status.OPEN, proposal__isnull=False)
    return sheets.values_list("concept_id", "proposal_id")
