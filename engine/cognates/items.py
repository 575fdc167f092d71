"""The items of a run, all the words of a wordlist or all their morphemes, as flat arrays sorted by concept."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.sounds.encoding import EncodedWords, Indices, encode_words, offsets_of
from engine.sounds.segmentation import segment
from engine.wordlist import Form, Span, Wordlist, morpheme_spans

# No word is told from another by what follows this many segments, and alignment time grows with the square.
MAX_SEGMENTS = 60
MAX_PAIRS = 200_000_000


@dataclass(frozen=True)
class Items:
    """Concept `c` has the items from `concept_offsets[c]` up to `concept_offsets[c + 1]`.

    A pair array holds a value for every two items of one concept: the concepts end to end, each condensed as in scipy.
    """

    forms: list[str]
    spans: list[Span]
    words: EncodedWords
    languages: Indices  # for each item, its place in `language_ids`
    language_ids: list[str]  # all the wordlist's languages
    concept_offsets: Indices
    concept_ids: list[str]  # only concepts that have words

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def concepts(self) -> Indices:
        """For each item, its place in `concept_ids`."""
        return np.repeat(np.arange(len(self.concept_ids), dtype=np.int32), np.diff(self.concept_offsets))

    @cached_property
    def pair_offsets(self) -> Indices:
        sizes = np.diff(self.concept_offsets).astype(np.int64)
        return offsets_of(sizes * (sizes - 1) // 2)

    @cached_property
    def pairs(self) -> tuple[Indices, Indices]:
        """The first and the second item of every pair."""
        numbers = np.arange(len(self), dtype=np.int32)
        partners = self.concept_offsets[1:][self.concepts] - numbers - 1
        starts = offsets_of(partners)
        second = np.arange(starts[-1], dtype=np.int32)
        second -= np.repeat(starts[:-1] - numbers - 1, partners)
        return np.repeat(numbers, partners), second

    @cached_property
    def is_blank(self) -> NDArray[np.bool_]:
        """For each item, that it has nothing to compare: no segments, or only tones and boundaries."""
        return self._has_only("1+")

    @cached_property
    def is_opaque(self) -> NDArray[np.bool_]:
        """For each item, that it has no known sound: it is blank, or in a script such as Chinese characters."""
        return self._has_only("1+0")

    def _has_only(self, kinds: str) -> NDArray[np.bool_]:
        is_other = np.array([False, *(sound.dolgopolsky not in kinds for sound in self.words.sounds)])
        return self.words.segments.keep(is_other[self.words.segments.symbols]).lengths == 0

    def item_range(self, concept: int) -> slice:
        return slice(int(self.concept_offsets[concept]), int(self.concept_offsets[concept + 1]))

    def pair_range(self, concept: int) -> slice:
        return slice(int(self.pair_offsets[concept]), int(self.pair_offsets[concept + 1]))


def encode(wordlist: Wordlist, morphemes: bool = False) -> Items:
    """Every form gives at least one item. One without segments is compared by its text."""
    by_concept = wordlist.forms_by_concept()
    language_numbers = {language.id: number for number, language in enumerate(wordlist.languages)}
    forms: list[Form] = []
    spans: list[Span] = []
    words: list[tuple[str, ...]] = []
    sizes = []
    for concept_forms in by_concept.values():
        start = len(forms)
        for form in concept_forms:
            segments = form.segments or segment(form.text, wordlist.transcription)
            for span in (morphemes and morpheme_spans(form.segments)) or [()]:
                forms.append(form)
                spans.append(span)
                words.append((tuple(segments[at] for at in span) if span else segments)[:MAX_SEGMENTS])
        sizes.append(len(forms) - start)
    if (pairs := sum(size * (size - 1) // 2 for size in sizes)) > MAX_PAIRS:
        raise InputError(
            f"The wordlist has {pairs:,} pairs of words of one concept, and detection takes at most {MAX_PAIRS:,}. "
            "Split it by language family."
        )
    return Items(
        forms=[form.id for form in forms],
        spans=spans,
        words=encode_words(words, wordlist.transcription),
        languages=np.array([language_numbers[form.language] for form in forms], dtype=np.int32),
        language_ids=list(language_numbers),
        concept_offsets=offsets_of(sizes),
        concept_ids=list(by_concept),
    )
