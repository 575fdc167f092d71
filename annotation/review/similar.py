"""Words under other concepts that look like a given one: where a shift of meaning may have taken its cognates."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from annotation.review.board import Board, Row, sounds_of
from annotation.review.models import Judgment, in_layer
from annotation.wordlists.models import Form
from engine.sounds.classes import sound_kind
from engine.wordlist import Transcription, morpheme_spans

SHOWN = 5
ALIKE_FROM = 0.7
SAME_LANGUAGE_BONUS = 0.1

# The form's id, language and concept, and the letters of the word or of one of its morphemes.
Entry = tuple[int, int, int, str]


@dataclass(frozen=True, slots=True)
class SimilarWord:
    form: Form
    language: str
    set_id: int | None


def similar_words(board: Board, row: Row) -> list[SimilarWord]:
    """The best of each other concept, among the words with the same first two classes of consonants."""
    dataset = board.scope.dataset
    index = _index(dataset.pk, dataset.alphabet, dataset.words_key)
    matcher = SequenceMatcher(None, b="".join(row.segments), autojunk=False)
    best: dict[int, tuple[float, int]] = {}
    for pk, language, concept, letters in index.get(_skeleton(row.segments, dataset.alphabet), ()):
        matcher.set_seq1(letters)
        if concept != board.concept.pk and matcher.quick_ratio() >= ALIKE_FROM and matcher.ratio() >= ALIKE_FROM:
            score = matcher.ratio() + SAME_LANGUAGE_BONUS * (language == row.form.language_id)
            best[concept] = max(best.get(concept, (0, 0)), (score, pk))
    chosen = [pk for _, pk in sorted(best.values(), reverse=True)[:SHOWN]]
    forms = Form.objects.select_related("concept").in_bulk(chosen)
    judgments = Judgment.objects.filter(in_layer(board.scope.layer.pk), form__in=chosen).order_by("-span", "-pk")
    sets: dict[int, list[int]] = defaultdict(list)
    for form_id, set_id in judgments.values_list("form_id", "cognate_set_id"):
        sets[form_id].append(set_id)
    return [
        SimilarWord(forms[pk], board.languages[forms[pk].language_id][0], sets[pk][0] if len(sets[pk]) == 1 else None)
        for pk in chosen
        if pk in forms
    ]


@lru_cache(maxsize=4)
def _index(dataset_id: int, transcription: Transcription, words_key: Hashable) -> dict[str, list[Entry]]:
    index = defaultdict(list)
    forms = Form.objects.filter(dataset=dataset_id).values_list("pk", "language_id", "concept_id", "text", "segments")
    for pk, language, concept, text, written in forms:
        word = sounds_of(written, text, transcription)
        parts = [word[span[0] : span[-1] + 1] for span in morpheme_spans(word)] if "+" in word else []
        for part in {word, *parts}:
            index[_skeleton(part, transcription)].append((pk, language, concept, "".join(part)))
    return dict(index)


def _skeleton(segments: tuple[str, ...], transcription: Transcription) -> str:
    return "".join(_consonant_class(sound, transcription) for sound in segments)[:2]


@lru_cache(maxsize=8192)
def _consonant_class(sound: str, transcription: Transcription) -> str:
    return sound_kind(sound, transcription).strip("V10+")
