"""Learn the SCA and PMI matrices from expert cognates: align them, count the matched sounds, and do it again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.align.pairwise import Floats, Scoring, align_pairs, count_columns
from engine.align.scores import SoundScores
from engine.cognates.items import Items
from engine.sounds.classes import ASJP_CLASSES, SCA_CLASSES, TONE_CLASSES, classify
from engine.sounds.encoding import Indices, Sequences
from training.corpus import Judged

ROUNDS = 4
PAIRS_PER_LIST = 6000
VOWELS = "AEIOUY"
# The score of two equal sounds, and the least one of two sounds of a kind: vowels change freely, tones more so.
CONSONANT_RANGE, VOWEL_RANGE, TONE_RANGE = (0.0, 10.0), (2.0, 5.0), (1.0, 2.0)
ACROSS_KINDS = -10.0


@dataclass(frozen=True)
class CognatePairs:
    items: Items
    left: Indices
    right: Indices


def train_sound_scores(lists: Sequence[Judged]) -> SoundScores:
    samples = [_sample_cognates(one) for one in lists]
    asjp_kinds = np.array([classify(symbol, "asjp").dolgopolsky for symbol in ASJP_CLASSES])
    scores = SoundScores(
        sca=_sca_matrix(np.eye(len(SCA_CLASSES))),
        pmi=(2 * (asjp_kinds[:, None] == asjp_kinds) + np.eye(len(asjp_kinds)) - 1).astype(np.float32),
    )
    for _ in range(ROUNDS):
        sca = _mutual_information(samples, scores.sca_scoring(end_gaps=1), len(SCA_CLASSES), _sca_view)
        pmi = _mutual_information(samples, scores.pmi_scoring(), len(ASJP_CLASSES), _asjp_view)
        scores = SoundScores(sca=_sca_matrix(sca), pmi=pmi)
    return scores


def _sample_cognates(judged: Judged) -> CognatePairs:
    """Each set weighs by its words, not by its pairs, so that a few large sets do not decide."""
    left, right = judged.items.pairs
    wanted = np.flatnonzero(judged.cognate & (judged.items.languages[left] != judged.items.languages[right]))
    weights = 1 / np.bincount(judged.labels)[judged.labels[left[wanted]]]
    count = min(PAIRS_PER_LIST, len(judged.items))
    chosen = np.random.default_rng(0).choice(wanted, count, p=weights / weights.sum())
    return CognatePairs(judged.items, left[chosen], right[chosen])


def _sca_view(items: Items) -> tuple[Sequences, Indices]:
    return items.words.sca, items.words.sca_classes + 1


def _asjp_view(items: Items) -> tuple[Sequences, Indices]:
    return items.words.asjp, items.words.asjp.symbols


def _mutual_information(
    samples: list[CognatePairs], scoring: Scoring, size: int, view: Callable[[Items], tuple[Sequences, Indices]]
) -> Floats:
    """Chance is reckoned within each list, or sounds that are merely common in one family would seem related."""
    observed, expected = np.zeros((size, size)), np.zeros((size, size))
    for sample in samples:
        words, labels = view(sample.items)
        counts = np.zeros((size + 1, size + 1), dtype=np.float32)
        found = align_pairs(words, sample.left, sample.right, scoring)
        count_columns(found, labels, np.ones(len(sample.left), dtype=np.float32), counts)
        matches = (counts + counts.T)[1:, 1:]
        observed += matches
        expected += np.outer(matches.sum(0), matches.sum(0)) / matches.sum()
    # What is known of a rare sound: it matches itself, and seldom anything else.
    prior = np.where(np.eye(size, dtype=bool), 20.0, 0.3)
    return np.log((observed + prior) / (expected + 1)).astype(np.float32)


def _sca_matrix(information: np.ndarray) -> Floats:
    """Bring the information on SCA's scale, on which its gap costs and LexStat's mixture are defined."""
    own = np.diag(information)
    matrix = np.full(information.shape, ACROSS_KINDS, dtype=np.float32)
    consonants = [name for name in SCA_CLASSES if name not in (*VOWELS, *TONE_CLASSES, "+", "0")]
    for names, (least, most) in ((consonants, CONSONANT_RANGE), (VOWELS, VOWEL_RANGE), (TONE_CLASSES, TONE_RANGE)):
        places = [SCA_CLASSES.index(name) for name in names]
        block = np.ix_(places, places)
        unrelated = np.median(information[block])
        likeness = (information - unrelated) / (np.add.outer(own, own) / 2 - unrelated)
        matrix[block] = least + (most - least) * likeness[block].clip(0, 1)
    for glide, vowels in (("J", "IE"), ("W", "UO")):
        for vowel in vowels:
            matrix[SCA_CLASSES.index(glide), SCA_CLASSES.index(vowel)] = 0
            matrix[SCA_CLASSES.index(vowel), SCA_CLASSES.index(glide)] = 0
    unknown, boundary = SCA_CLASSES.index("0"), SCA_CLASSES.index("+")
    matrix[unknown, :] = matrix[:, unknown] = 0
    matrix[boundary, :] = matrix[:, boundary] = 10 * ACROSS_KINDS
    matrix[unknown, unknown] = matrix[boundary, boundary] = 1
    return matrix
