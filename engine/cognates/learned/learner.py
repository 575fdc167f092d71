"""The detector `learned`. A `Learner` analyses the words once, and proposes again whenever the judgments change."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np
from threadpoolctl import ThreadpoolController

from engine.align.pairwise import Floats
from engine.cognates.grouping import group_items
from engine.cognates.items import Items, encode
from engine.cognates.judged import Judged, judged_sets
from engine.cognates.learned.adaptation import Caution, Pupil
from engine.cognates.learned.analysis import analyse
from engine.cognates.learned.network import Weights, shipped_weights, sigmoid
from engine.cognates.learned.spelling import spell
from engine.cognates.partitions.crp import CONSENSUS
from engine.cognates.registry import PARTITIONS, resolve_names
from engine.cognates.result import Detection
from engine.cognates.settings import Settings
from engine.errors import InputError
from engine.progress import Progress, ignore_progress, part_of
from engine.sounds.encoding import Indices
from engine.wordlist import Wordlist

# On 1 - probability. The networks' output is a probability on any list, so these are not fitted to a corpus.
THRESHOLDS = {"tapered": 0.6, "upgma": 0.5, "infomap": 0.5, "mcl": 0.5}

# A pair takes about 200 bytes. This is 600 languages with 220 concepts.
MAX_PAIRS = 40_000_000

# A judged concept is scored by what was learnt without its fold, so that its probabilities are a second opinion.
_FOLDS = 5
_NO_FOLD = -1
_SAME_TEXT, _OTHER_TEXT = 0.95, 0.02


class Learner:
    def __init__(
        self,
        wordlist: Wordlist,
        settings: Settings = Settings(),  # noqa: B008 (it is frozen)
        *,
        threads: int | None = None,
        progress: Progress = ignore_progress,
        weights: Weights | None = None,
    ) -> None:
        """Does the work that judgments cannot change. `weights` replaces the shipped ones."""
        self.settings = _complete(settings)
        self.items = encode(wordlist, settings.morphemes)
        if (pairs := int(self.items.pair_offsets[-1])) > MAX_PAIRS:
            raise InputError(
                f"The wordlist has {pairs:,} pairs of words of one concept, and the learned detector takes at most "
                f"{MAX_PAIRS:,}. Split it by branch, or choose another method."
            )
        self._threads = threads
        # Our own threads share out the work, and the matrices are too small for a second team of them inside BLAS.
        self._libraries = ThreadpoolController()
        with self._libraries.limit(limits=1, user_api="blas"):
            spelling = spell(self.items, wordlist.transcription)
            self._analysis = analyse(self.items, spelling, weights or shipped_weights(), threads, progress)
        self._fixed_pairs, self._fixed_probabilities = _fixed_pairs(self.items, settings.morphemes)

    def propose(
        self, wordlist: Wordlist, concepts: Collection[str] | None = None, progress: Progress = ignore_progress
    ) -> Detection:
        """Sets for these concepts, or for all. The wordlist must have the same words; its judgments may be newer."""
        judged = judged_sets(wordlist, self.settings.morphemes) if self.settings.use_judgments else {}
        wanted = set(self.items.concept_ids if concepts is None else concepts)
        numbers = [number for number, name in enumerate(self.items.concept_ids) if name in wanted]
        progress(0, "Learning from the judgments")
        is_sampled = PARTITIONS[str(self.settings.partition)].is_sampled  # a sampler reads every concept
        with self._libraries.limit(limits=1, user_api="blas"):
            probabilities = self._probabilities(
                wordlist, judged, list(range(len(self.items.concept_ids))) if is_sampled else numbers
            )
            return group_items(
                self.items,
                probabilities,
                None,
                judged,
                self.settings,
                numbers,
                threads=self._threads,
                progress=part_of(progress, 0.4, 1),
            )

    @cached_property
    def _pupil(self) -> Pupil:
        return Pupil(self._analysis, Caution())

    def _probabilities(self, wordlist: Wordlist, judged: Judged, concepts: list[int]) -> Floats:
        """A pair array that holds for these concepts."""
        logits = self._analysis.logits.copy()
        if judged:
            labels, trust = _labels_and_trust(self.items, wordlist, judged)
            folds = np.arange(len(self.items.concept_ids)) % _FOLDS
            folds[np.bincount(self.items.concepts, trust > 0) < 2] = _NO_FOLD
            for fold in set(folds[concepts].tolist()):
                lesson = self._pupil.learn(labels, trust * (folds[self.items.concepts] != fold))
                for concept in concepts:
                    if folds[concept] == fold:
                        pairs = self.items.pair_range(concept)
                        logits[pairs] = self._pupil.logits(lesson, pairs)
        probabilities = sigmoid(logits)
        probabilities[self._fixed_pairs] = self._fixed_probabilities
        return probabilities


def _complete(settings: Settings) -> Settings:
    settings = resolve_names(replace(settings, method="learned"))
    if settings.threshold is None:
        return replace(settings, threshold=THRESHOLDS.get(str(settings.partition), CONSENSUS))
    return settings


def _labels_and_trust(items: Items, wordlist: Wordlist, judged: Judged) -> tuple[Indices, Floats]:
    """Loans teach nothing of descent. A partly judged concept counts less: its judged words may be the easy ones."""
    numbers: dict[str | None, int] = {None: -1}
    names = map(judged.get, zip(items.forms, items.spans, strict=True))
    labels = np.array([numbers.setdefault(name, len(numbers)) for name in names], dtype=np.int32)
    loans = {form.id for form in wordlist.forms if form.loan}
    is_usable = (labels >= 0) & ~items.is_opaque & np.array([form not in loans for form in items.forms], dtype=bool)
    judged_shares = np.bincount(items.concepts, labels >= 0) / np.diff(items.concept_offsets)
    return labels, (is_usable * judged_shares[items.concepts]).astype(np.float32)


def _fixed_pairs(items: Items, morphemes: bool) -> tuple[np.ndarray, Floats]:
    """The pairs that the networks cannot judge: with a word that has no known sound, or two morphemes of one word."""
    first, second = items.pairs
    is_fixed = items.is_opaque[first] | items.is_opaque[second]
    words = np.unique(items.forms, return_inverse=True)[1]
    if morphemes:
        is_fixed |= words[first] == words[second]
    pairs = np.flatnonzero(is_fixed)
    first, second, segments = first[pairs], second[pairs], items.words.segments
    texts = np.full(len(items), -1)
    numbers: dict[bytes, int] = {}
    for item in np.flatnonzero(items.is_opaque & ~items.is_blank):
        text = segments.symbols[segments.offsets[item] : segments.offsets[item + 1]].tobytes()
        texts[item] = numbers.setdefault(text, len(numbers))
    probabilities = np.where((texts[first] == texts[second]) & (texts[first] >= 0), _SAME_TEXT, _OTHER_TEXT)
    return pairs, (probabilities * (words[first] != words[second])).astype(np.float32)
