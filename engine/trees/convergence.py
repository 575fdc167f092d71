"""Whether independent Markov chains have found the same posterior."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.trees.consensus import SplitTally
from engine.trees.tree import is_inner

# Common rules of thumb. MrBayes itself ignores splits rarer than the last.
MOST_SPLIT_DEVIATION = 0.05
LEAST_SAMPLE_SIZE = 100
MOST_SCALE_REDUCTION = 1.1
RAREST_SPLIT = 0.1


def split_deviation(runs: Sequence[SplitTally], size: int) -> float:
    """The average standard deviation of split frequencies, over the splits that some run often has."""
    splits = {split for run in runs for split in run.counts if is_inner(split, size)}
    shares = np.array([[run.share(split) for run in runs] for split in sorted(splits)])
    common = shares[shares.max(axis=1) >= RAREST_SPLIT]
    return float(common.std(axis=1, ddof=1).mean()) if len(common) else 0.0


def effective_size(trace: NDArray[np.float64]) -> float:
    """Autocorrelations are summed in pairs while those are positive (Geyer 1992)."""
    centred = trace - trace.mean()
    if not centred.any():
        return 1.0
    covariances = np.correlate(centred, centred, "full")[len(trace) - 1 :]
    pairs = covariances[: len(trace) // 2 * 2].reshape(-1, 2).sum(axis=1)
    leading = pairs[np.logical_and.accumulate(pairs > 0)]
    return len(trace) / max(1.0, float(2 * leading.sum() / covariances[0] - 1))


def scale_reduction(traces: NDArray[np.float64]) -> float:
    """Gelman & Rubin's potential scale reduction factor, from a row for each run."""
    length = traces.shape[1]
    within = max(traces.var(axis=1, ddof=1).mean(), 1e-12)
    return float(np.sqrt((length - 1) / length + traces.mean(axis=1).var(ddof=1) / within))


def has_converged(deviation: float, size: float, reduction: float) -> bool:
    return deviation <= MOST_SPLIT_DEVIATION and size >= LEAST_SAMPLE_SIZE and reduction <= MOST_SCALE_REDUCTION
