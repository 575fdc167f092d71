"""What every detector gives back."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.cognates.settings import Settings
from engine.wordlist import Span


@dataclass(slots=True)
class ConceptProposal:
    """Proposed sets for the items of one concept: all its words or, in a run on morphemes, their morphemes.

    Pair arrays are condensed as in scipy: (0, 1), (0, 2), ..., (1, 2), ...
    """

    forms: list[str]
    spans: list[Span]
    groups: NDArray[np.int32]  # a label for each item, counted from 0
    anchors: dict[int, str]  # the judged set that a group continues; other groups are new sets
    probabilities: NDArray[np.float32]  # for each pair, that the two are cognate
    certainty: NDArray[np.float32]  # for each item, that it is in the right set
    expected_corrections: float
    distances: NDArray[np.float32] | None = None  # what the threshold cuts; None where that is 1 - probability
    samples: NDArray[np.int16] | None = None  # sampled partitions, one a row, where the method draws any


@dataclass(slots=True)
class Detection:
    settings: Settings  # with every default filled in
    concepts: dict[str, ConceptProposal]
    report: dict[str, Any] = field(default_factory=dict)  # JSON: convergence figures and the like
