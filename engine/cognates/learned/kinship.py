"""How close each two languages are, by the latest probabilities."""

from dataclasses import dataclass

import numpy as np

from engine.align.pairwise import Floats
from engine.cognates.items import Items
from engine.cognates.learned.network import Features, pack

FEATURES = 2


@dataclass(frozen=True)
class Kinship:
    """Square tables over the languages."""

    shared: Floats  # the share of their pairs of words that are likely cognates
    likeness: Floats  # the mean likeness of those likely cognates
    pairs: Floats  # the number of pairs that these rest on

    @classmethod
    def measure(cls, items: Items, probabilities: Floats, likeness: Floats) -> "Kinship":
        count, cells = len(items.language_ids), _cells(items)

        def total(values: Floats | None) -> Floats:
            table = np.bincount(cells, values, minlength=count * count).reshape(count, count)
            return (table + table.T).astype(np.float32)

        pairs, cognates = total(None), total(probabilities)
        shared = (cognates + 1) / (pairs + 3)
        np.fill_diagonal(shared, 1)
        return cls(shared, (total(probabilities * likeness) + 6) / (cognates + 2), pairs)

    def features(self, items: Items) -> Features:
        tables = pack(np.array([np.log(self.shared) + 1, self.likeness - 3]))
        return tables.reshape(FEATURES, self.shared.size).take(_cells(items), axis=1)


def _cells(items: Items) -> np.ndarray:
    first, second = items.pairs
    return items.languages[first] * np.intp(len(items.language_ids)) + items.languages[second]
