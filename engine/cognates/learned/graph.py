"""What the other words of a concept say of a pair: features of the two words' likely sets and of their relatives."""

import numpy as np

from engine.align.pairwise import Floats
from engine.cognates.learned import merges
from engine.cognates.learned.kinship import Kinship
from engine.cognates.learned.network import Features, pack, sigmoid
from engine.cognates.pairs import square, upper_triangle
from engine.sounds.encoding import Indices

FEATURES = 30 + merges.FEATURES

# Products of smaller probabilities would be subnormal numbers, on which processors are slow.
_LOGIT_LIMIT = 9
_OWN_REGULARITY = 3


class ConceptGraph:
    """Square tables over one concept's words."""

    def __init__(self, languages: Indices, kinship: Kinship, logits: Floats, regularity: Floats) -> None:
        self.size, self.kinship = len(languages), kinship
        self.cells = languages[:, None] * len(kinship.shared) + languages
        self.logits = logits.clip(-_LOGIT_LIMIT, _LOGIT_LIMIT)
        self.linked = square(sigmoid(self.logits), self.size, diagonal=1)
        self.regular = square(regularity, self.size, diagonal=_OWN_REGULARITY)
        self.shared = kinship.shared.take(self.cells)
        self.synonyms = (languages[:, None] == languages).astype(np.float32)
        closeness = np.square(self.shared)
        # Many near-identical words from close dialects weigh little more than one.
        self.novelty = 1 / (self.linked * closeness * closeness).sum(axis=1)
        # Each row sums to 1: a word's likely set, and the words of its language's nearest relatives.
        self.members = self.linked * self.linked * self.novelty
        self.set_sizes = self.members.sum(axis=1)
        self.members /= self.set_sizes[:, None]
        self.relatives = closeness * closeness * closeness * self.novelty * (1 - self.synonyms)
        self.relatives /= self.relatives.sum(axis=1, keepdims=True) + 1e-12
        np.fill_diagonal(self.synonyms, 0)

    def features(self) -> Features:
        """Where the two words have a value each, that of the word with the smaller set comes first."""
        first, second = np.nonzero(upper_triangle(self.size))
        swap = self.set_sizes[first] > self.set_sizes[second]
        small, large = np.where(swap, second, first), np.where(swap, first, second)
        ahead, behind = small * self.size + large, large * self.size + small

        set_linked, set_regular = self.members @ self.linked, self.members @ self.regular
        relatives_linked = self.relatives @ self.linked
        sets_linked = set_linked @ self.members.T
        sets_shared = np.log(self.members @ self.shared @ self.members.T) + 1
        weighted = self.linked * self.novelty
        common = weighted @ self.linked
        # A language seldom has two words of one set, so sets that share languages are seldom one.
        rivals = self.linked @ self.synonyms
        overlap = self.members @ self.synonyms @ self.members.T

        of_pairs = [
            np.log(self.shared) + 1,
            self.kinship.likeness.take(self.cells) - 3,
            np.log1p(self.kinship.pairs.take(self.cells)) - 4,
            3 * sets_linked,
            np.log(sets_linked + 1e-3) / 2 + 1,
            set_regular @ self.members.T,
            sets_shared,
            3 * common / np.sqrt(np.outer(common.diagonal(), common.diagonal())),
            3 * relatives_linked @ self.relatives.T,
            2 * np.sqrt(overlap * np.maximum.outer(self.set_sizes, self.set_sizes)),
        ]
        of_directions = [3 * set_linked, set_regular, 3 * relatives_linked, 2 * np.minimum(rivals, 1)]
        of_words = [
            np.log(self.set_sizes),
            3 * weighted.sum(axis=1) / self.novelty.sum(),
            sets_shared.diagonal(),
            np.minimum(self.synonyms.sum(axis=1), 2),
        ]
        by_direction, by_word = np.reshape(of_directions, (-1, self.size**2)), np.array(of_words)
        rows = [
            self.logits / 3,
            np.reshape(of_pairs, (-1, self.size**2)).take(ahead, axis=1),
            by_direction.take(ahead, axis=1),
            by_direction.take(behind, axis=1),
            by_word.take(small, axis=1),
            by_word.take(large, axis=1),
            np.repeat(self._of_concept(first, second)[:, None], len(first), axis=1),
        ]
        tables = (square(self.logits, self.size), self.regular, self.shared, self.synonyms)
        return np.vstack([pack(np.vstack(rows, dtype=np.float32)), merges.features(sigmoid(self.logits), *tables)])

    def _of_concept(self, first: np.ndarray, second: np.ndarray) -> Floats:
        """How stable the concept is, in itself and for languages as close as these."""
        weights = self.novelty[first] * self.novelty[second]
        stability = weights @ sigmoid(self.logits) / weights.sum()
        expected = self.shared[first, second].mean() + 0.05
        return np.array([3 * stability, np.log(self.novelty.sum()) - 2, 2 * stability / expected])
