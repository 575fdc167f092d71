"""Why two words look cognate or not: their alignment, and how often each of its correspondences recurs."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.align.pairwise import align_pairs
from engine.align.scores import END_GAPS, shipped_scores
from engine.cognates.items import MAX_SEGMENTS
from engine.sounds.classes import as_spoken
from engine.sounds.encoding import encode_words
from engine.wordlist import BOUNDARIES, GAP, Form, Transcription

SoundPair = tuple[str, str]  # either may be GAP


@dataclass(frozen=True, slots=True)
class Example:
    left: Form
    right: Form
    is_judged: bool  # people put both words in the set; else it is only proposed


@dataclass(frozen=True, slots=True)
class Correspondence:
    left: str
    right: str
    examples: list[Example]  # one for each concept that shows it, the judged ones first
    out_of: int  # the concepts in which the left sound stands against anything; for a gap on the left, the right sound

    @property
    def count(self) -> int:
        return len(self.examples)

    @property
    def judged_count(self) -> int:
        return sum(example.is_judged for example in self.examples)


class LanguagePair:
    """The sound correspondences of two languages, in their words that share a concept and a set."""

    def __init__(
        self,
        left_forms: Sequence[Form],
        right_forms: Sequence[Form],
        sets: Mapping[str, Hashable],
        judged: Collection[str] = (),
        transcription: Transcription = "ipa",
    ) -> None:
        """`sets` has the judged or proposed set of each form id that has one; `judged` has the judged forms' ids."""
        self._transcription = transcription
        partners: dict[tuple[str, Hashable], list[Form]] = {}
        for form in right_forms:
            if form.id in sets and form.segments:
                partners.setdefault((form.concept, sets[form.id]), []).append(form)
        examples = [
            Example(left, right, left.id in judged and right.id in judged)
            for left in left_forms
            if left.id in sets and left.segments
            for right in partners.get((left.concept, sets[left.id]), ())
            if right.id != left.id
        ]
        examples.sort(key=lambda example: not example.is_judged)
        self._examples: dict[SoundPair, dict[str, Example]] = {}
        alignments = _align([(example.left, example.right) for example in examples], transcription)
        for example, columns in zip(examples, alignments, strict=True):
            for sounds in columns:
                if not BOUNDARIES.intersection(sounds):
                    self._examples.setdefault(sounds, {}).setdefault(example.left.concept, example)

    def explain(self, left: Form, right: Form) -> list[Correspondence]:
        """The columns of the two words' alignment, each with its support from the other concepts."""
        others = {
            sounds: {concept: example for concept, example in examples.items() if concept != left.concept}
            for sounds, examples in self._examples.items()
        }
        concepts: dict[tuple[int, str], set[str]] = defaultdict(set)  # in which a side's sound stands against anything
        for sounds, examples in others.items():
            for subject in enumerate(sounds):
                concepts[subject].update(examples)
        found = []
        for sounds in _align([(left, right)], self._transcription)[0]:
            side = int(sounds[0] == GAP)
            found.append(Correspondence(*sounds, [*others.get(sounds, {}).values()], len(concepts[side, sounds[side]])))
        return found


def _align(pairs: list[tuple[Form, Form]], transcription: Transcription) -> list[list[SoundPair]]:
    words = [[plain_sound(segment) for segment in form.segments[:MAX_SEGMENTS]] for pair in pairs for form in pair]
    left = np.arange(0, len(words), 2, dtype=np.int32)
    found = align_pairs(encode_words(words, transcription).sca, left, left + 1, shipped_scores().sca_scoring(END_GAPS))
    sounds = [*(sound for word in words for sound in word), GAP]  # a gap is position -1
    columns = [(sounds[x], sounds[y]) for x, y in zip(found.left.tolist(), found.right.tolist(), strict=True)]
    offsets = found.offsets.tolist()
    return [columns[offsets[pair] : offsets[pair + 1]] for pair in range(len(pairs))]


@lru_cache(maxsize=8192)
def plain_sound(segment: str) -> str:
    """Without the source's spelling before a slash, and without stress, which is no part of a correspondence."""
    return as_spoken(segment).strip("ˈˌ") or segment
