"""Finding words by spelling, sound or gloss.

The matching is done here and not in SQL, where SQLite and Postgres fold case and accents differently.
"""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from django.db import models

from annotation.access.scope import Scope
from annotation.review.queue import visible_sheets
from annotation.wordlists.models import Dataset
from engine.sounds.classes import sound_kind
from engine.sounds.segmentation import segment
from engine.wordlist import BOUNDARIES, Transcription

EDGE = "#"
LITERAL = "\\"
MAX_QUERY_LENGTH = 200

_ACCENTS = re.compile("[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]")
_STRESS = str.maketrans("", "", "ˈˌ")
# Letters that one keyboard types for another.
_LOOKALIKES = {"ɡ": "g", "ː": ":", "’": "'", "ʼ": "'", "ı": "i", "ł": "l", "ø": "o", "đ": "d"}


class By(models.TextChoices):
    SPELLING = "spelling"
    SOUND = "sound"
    GLOSS = "gloss"


@dataclass(frozen=True, slots=True)
class Query:
    text: str = ""
    by: str = By.SPELLING
    language_id: int | None = None


def find_words(scope: Scope, query: Query) -> list[int]:
    """The ids of the matching forms, concept by concept."""
    index = _index(scope.dataset, scope.dataset.words_key)
    names = dict(visible_sheets(scope).values_list("concept_id", "concept__name"))
    text = " ".join(query.text[:MAX_QUERY_LENGTH].split())
    concepts = set(names)
    places: Iterable[int] = range(len(index.ids))
    if text and query.by == By.GLOSS:
        glosses = list(names.values())
        concepts = {list(names)[place] for place in matching(text, glosses, [fold(name) for name in glosses])}
    elif text and query.by == By.SOUND:
        search = _sound_pattern(text, index.inventory, scope.dataset.alphabet).search
        places = [place for place, segments in enumerate(index.spaced_segments) if search(segments)]
    elif text:
        places = matching(text, index.texts, index.folded)
    if query.language_id:
        places = [place for place in places if index.languages[place] == query.language_id]
    return [index.ids[place] for place in places if index.concepts[place] in concepts]


def fold(text: str) -> str:
    """Without case, accents, stress marks and raised letters."""
    folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_STRESS)
    for letter, plain in _LOOKALIKES.items():
        folded = folded.replace(letter, plain)
    return folded


def matching(query: str, texts: list[str], folded: list[str]) -> list[int]:
    """The places of the texts that hold the query. Case never counts; accents and stress only where it has some."""
    holds = _test(fold(query))
    places = [place for place, text in enumerate(folded) if holds(text)]
    if fold(query) == _caseless(query):
        return places
    holds, ignored = _test(_caseless(query)), _STRESS if query == query.translate(_STRESS) else {}
    return [place for place in places if holds(_caseless(texts[place]).translate(ignored))]


def _caseless(text: str) -> str:
    return unicodedata.normalize("NFD", text.casefold())


def _test(query: str) -> Callable[[str], object]:
    start, end = "^" * query.startswith(EDGE), "$" * query.endswith(EDGE)
    return re.compile(start + re.escape(query.strip(EDGE)) + end).search


def _sound_pattern(query: str, inventory: set[str], transcription: Transcription) -> re.Pattern[str]:
    """For segments that each have a space on both sides. Morpheme boundaries may come between the query's sounds."""
    text = unicodedata.normalize("NFC", query).strip(f"{EDGE} ")
    known = {spelling for sound in inventory for spelling in (_as_typed(sound), sound_key(sound))}
    tokens: list[str] = []
    for part in text.split():
        pieces = [part] if _as_typed(part) in known or part.startswith(LITERAL) else re.findall(r"[?VC]|[^?VC]+", part)
        for piece in pieces:
            is_one_sound = _as_typed(piece) in known or piece.startswith(LITERAL) or len(piece) == 1 or " " in text
            tokens += [piece] if is_one_sound else segment(piece, transcription)
    choices = ("|".join(re.escape(one) for one in inventory if _fits(token, one, transcription)) for token in tokens)
    start, end = "^" * query.startswith(EDGE), "$" * query.endswith(EDGE)
    return re.compile(f"{start} " + "(?:[+_] )?".join(f"(?:{choice or '(?!)'}) " for choice in choices) + end)


def _fits(token: str, candidate: str, transcription: Transcription) -> bool:
    kind = sound_kind(candidate, transcription)
    if token == "?":
        return candidate not in BOUNDARIES
    if token == "V":
        return kind == "V"
    if token == "C" and transcription != "asjp":  # where C is a sound
        return kind.isalpha() and kind != "V"
    return is_typed_as(token.removeprefix(LITERAL) or token, candidate)


def is_typed_as(token: str, sound: str) -> bool:
    """With `g` for ɡ, a colon for length, and with or without its stress."""
    return _as_typed(token) in (_as_typed(sound), sound_key(sound))


@lru_cache(maxsize=8192)
def sound_key(sound: str) -> str:
    """The same for all the sounds that one search finds."""
    from engine.cognates.evidence import plain_sound

    return _as_typed(plain_sound(sound))


def query_for(sound: str) -> str:
    """The search for a sound, even one that is written like a wildcard."""
    return LITERAL + sound if sound in ("?", "V", "C") else sound


def _as_typed(sound: str) -> str:
    return (
        unicodedata.normalize("NFC", sound)
        .replace("ɡ", "g")
        .replace("ː", ":")
        .replace("\u0361", "")
        .replace("\u035c", "")
    )


class _Index:
    def __init__(self, dataset: Dataset) -> None:
        rows = dataset.forms.order_by("concept__position", "concept_id", "pk")
        columns = list(zip(*rows.values_list("pk", "language_id", "concept_id", "text", "segments"), strict=True))
        self.ids, self.languages, self.concepts, self.texts, self._segments = map(list, columns or [()] * 5)

    @cached_property
    def folded(self) -> list[str]:
        return fold("\0".join(self.texts)).split("\0") if self.texts else []

    @cached_property
    def spaced_segments(self) -> list[str]:
        return [f" {segments} " for segments in self._segments]

    @cached_property
    def inventory(self) -> set[str]:
        return set(" ".join(self._segments).split())


@lru_cache(maxsize=4)
def _index(dataset: Dataset, words_key: Hashable) -> _Index:
    return _Index(dataset)
