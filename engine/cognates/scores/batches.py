"""Ways to cut a run's pairs into batches for threads. Results never depend on the number of threads."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats
from engine.align.scores import SoundScores
from engine.cognates.items import Items
from engine.parallel import thread_map
from engine.progress import Progress, ignore_progress
from engine.sounds.encoding import Indices, offsets_of

_PAIRS_PER_BATCH = 50_000


@dataclass(frozen=True, slots=True)
class Scorer:
    """What every pair score is given besides the items."""

    sounds: SoundScores
    seed: int = 0
    threads: int | None = None
    progress: Progress = ignore_progress


class LanguageBatch(NamedTuple):
    """The pairs of one language with itself and with later languages, turned so that its own word is on the left."""

    language: int
    pairs: NDArray[np.intp]
    left: Indices
    right: Indices


def map_pairs(items: Items, work: Callable[[Indices, Indices], Floats], scorer: Scorer) -> Floats:
    """The pair array of `work(left items, right items)`."""
    left, right = items.pairs
    values = np.empty(len(left), dtype=np.float32)

    def fill(start: int) -> None:
        batch = slice(start, start + _PAIRS_PER_BATCH)
        values[batch] = work(left[batch], right[batch])

    thread_map(fill, range(0, len(left), _PAIRS_PER_BATCH), scorer.threads, scorer.progress, "Comparing words")
    return values


def for_each_language(items: Items, work: Callable[[LanguageBatch], None], scorer: Scorer, message: str) -> None:
    """What two languages share is worked out for one batch at a time: all of it at once would not fit in memory."""
    left, right = items.pairs
    count = len(items.language_ids)
    languages = items.languages.astype(np.min_scalar_type(count))  # numpy sorts small integers in linear time
    earlier = np.minimum(languages[left], languages[right])
    order = np.argsort(earlier, kind="stable")
    starts = offsets_of(np.bincount(earlier, minlength=count))

    def run(language: int) -> None:
        pairs = order[starts[language] : starts[language + 1]]
        first, second = left[pairs], right[pairs]
        own = np.where(languages[first] == language, first, second)
        work(LanguageBatch(language, pairs, own, first + second - own))

    thread_map(run, range(count), scorer.threads, scorer.progress, message)
