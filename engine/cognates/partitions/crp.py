"""The Chinese restaurant process (Maurits, List & Greenhill): a posterior over partitions instead of a threshold.

One concentration serves all concepts. Distances within sets follow a low Gaussian and those between sets a high one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp, log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.align.linkage import flat_clusters
from engine.align.pairwise import Floats
from engine.cognates.pairs import square
from engine.cognates.parameters import CrpPriors
from engine.cognates.partitions import crp_kernels as kernels
from engine.cognates.partitions.crp_kernels import Doubles
from engine.parallel import thread_map
from engine.progress import Progress, ignore_progress
from engine.sounds.encoding import Indices, offsets_of

CONSENSUS = 0.75
CONVERGED_BELOW = 1.1  # the potential scale reduction of Gelman & Rubin (1992)
KEPT_SAMPLES = 100

_CHAINS = 4
_SWEEPS_PER_ROUND = 20
_SWEEPS_PER_SHIFT = 5
_LEAST_ROUNDS, _MOST_ROUNDS = 8, 24
_LEAST_VARIANCE = 0.005  # keeps a score with two values, such as Turchin's, from collapsing a Gaussian
_TRACED = ("concentration", "mean_within", "mean_between", "variance_within", "variance_between")


@dataclass(frozen=True, slots=True)
class Posterior:
    probabilities: Floats  # a pair array
    samples: NDArray[np.int16]  # [sample, item], labelled within each concept; the first is the MAP partition
    report: dict[str, Any]


class _Data:
    """The concepts' distances, and which items a judgment holds in place."""

    def __init__(self, distances: Floats, offsets: Indices, judged: Indices, priors: CrpPriors) -> None:
        self.distances, self.offsets, self.judged, self.priors = distances, offsets, judged, priors
        self.sizes = np.diff(offsets).astype(np.int64)
        self.pair_offsets = offsets_of(self.sizes * (self.sizes - 1) // 2)
        # A word has a distance to each of the others, but these are far from independent: counted in full, they
        # would make every probability 0 or 1.
        self.weights = np.minimum(priors.evidence / np.maximum(self.sizes - 1, 1), 1.0)
        self.moments = np.zeros(3)
        for concept, weight in enumerate(self.weights):
            known = self.of(concept)[np.isfinite(self.of(concept))].astype(np.float64)
            self.moments += weight * np.array([len(known), known.sum(), np.square(known).sum()])
        # How many concepts seat an item after i others: the process's denominator is a product over them.
        self.arrivals = np.cumsum(np.bincount(self.sizes)[:0:-1])[::-1]

    def of(self, concept: int) -> Floats:
        return self.distances[self.pair_offsets[concept] : self.pair_offsets[concept + 1]]


class _Chain:
    def __init__(self, data: _Data, seed: int, number: int) -> None:
        priors = data.priors
        self.data, self.random = data, np.random.default_rng([seed, number])
        means = [shape * scale for shape, scale in (priors.concentration, priors.mean_within, priors.mean_between)]
        self.values = [
            *means,
            *(max(one, _LEAST_VARIANCE) for one in (priors.variance_within, priors.variance_between)),
        ]
        # The chains start apart, from many small sets to a few large ones, or their agreement would prove little.
        self.labels = self._start(means[1] + (means[2] - means[1]) * number / _CHAINS)
        self.draws: list[NDArray[np.int16]] = []
        self.statistics: list[Doubles] = []
        self.trace: list[list[float]] = []

    def _start(self, threshold: float) -> Indices:
        parts = [np.zeros(0, dtype=np.int32)]
        for concept, size in enumerate(self.data.sizes):
            judged = self.data.judged[self.data.offsets[concept] : self.data.offsets[concept + 1]]
            labels = flat_clusters(np.minimum(self.data.of(concept), 1e9), size, threshold)
            labels = np.where(judged >= 0, size + judged, labels)
            parts.append(np.unique(labels, return_inverse=True)[1].astype(np.int32))
        return np.concatenate(parts)

    def advance(self) -> None:
        data = self.data
        for sweep in range(_SWEEPS_PER_ROUND):
            # Experts are stricter in one concept than in the next, which no distance shows. So the shift is drawn from
            # its prior and never fitted, and the draws disagree on the sets that hang on it.
            if sweep % _SWEEPS_PER_SHIFT == 0:
                shifts = self.random.normal(0, data.priors.shift, len(data.sizes))
            statistics = np.empty((len(data.sizes), kernels.STATISTICS))
            kernels.sweep(
                data.distances,
                data.pair_offsets,
                data.offsets,
                data.weights,
                shifts,
                data.judged >= 0,
                _likelihood_ratio(*self.values[1:]),
                log(self.values[0]),
                int(self.random.integers(2**31)),
                self.labels,
                statistics,
            )
            self._draw_parameters(statistics)
            self.draws.append(self.labels.astype(np.int16))
            self.statistics.append(statistics)
            self.trace.append(list(self.values))

    def _draw_parameters(self, statistics: Doubles) -> None:
        data, priors = self.data, self.data.priors
        sets, seats = statistics[:, kernels.SETS].sum(), np.arange(len(data.arrivals))
        within = data.weights @ statistics[:, : kernels.SQUARES + 1]
        between = data.moments - within
        alpha, low, high, low_variance, high_variance = self.values

        def seating(value: float) -> float:
            return sets * log(value) - data.arrivals @ np.log(value + seats) + _gamma(value, priors.concentration)

        alpha = self._metropolis(alpha, seating, sets)
        low, low_variance = self._gaussian(low, low_variance, within, priors.mean_within, priors.variance_within)
        high, high_variance = self._gaussian(high, high_variance, between, priors.mean_between, priors.variance_between)
        if low < high:
            self.values[1:] = low, high, low_variance, high_variance
        self.values[0] = alpha

    def _gaussian(
        self, mean: float, variance: float, moments: Doubles, mean_prior: tuple[float, float], usual_variance: float
    ) -> tuple[float, float]:
        count, total, squares = moments.tolist()

        def fit(mean: float, variance: float) -> float:
            if variance < _LEAST_VARIANCE:
                return -np.inf
            spread = squares - 2 * mean * total + count * mean * mean
            prior = _gamma(mean, mean_prior) - variance / max(usual_variance, _LEAST_VARIANCE)
            return prior - (count * log(variance) + spread / variance) / 2

        mean = self._metropolis(mean, lambda value: fit(value, variance), count * mean * mean / variance)
        return mean, self._metropolis(variance, lambda value: fit(mean, value), count / 2)

    def _metropolis(self, value: float, log_density: Callable[[float], float], precision: float) -> float:
        """A few steps on the log scale, sized by the rough precision of the value's logarithm."""
        density = log_density(value)
        for step, luck in zip(self.random.normal(size=8).tolist(), self.random.exponential(size=8), strict=True):
            stretch = 2 * step / (4 + max(precision, 0)) ** 0.5
            proposed = log_density(value * exp(stretch))
            if proposed - density + stretch > -luck:
                value, density = value * exp(stretch), proposed
        return value


def sample_posterior(
    distances: Floats,
    offsets: Indices,
    judged: Indices,
    priors: CrpPriors,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = ignore_progress,
) -> Posterior:
    """Run the chains until they agree, or give up and say so in the report. The first half of each is dropped.

    `judged` numbers each item's judged set within its concept, or is -1. An infinite distance forbids a pair.
    """
    data = _Data(distances, offsets, judged, priors)
    chains = [_Chain(data, seed, number) for number in range(_CHAINS)]
    for rounds in range(1, _MOST_ROUNDS + 1):
        thread_map(_Chain.advance, chains, threads)
        progress(rounds / _MOST_ROUNDS, "Sampling partitions")
        burn_in = rounds * _SWEEPS_PER_ROUND // 2
        trace = np.array([chain.trace[burn_in:] for chain in chains])
        if rounds >= _LEAST_ROUNDS and _scale_reduction(trace) < CONVERGED_BELOW:
            break

    draws = np.array([draw for chain in chains for draw in chain.draws[burn_in:]])
    probabilities = np.empty_like(distances)
    kernels.count_together(np.ascontiguousarray(draws.T), offsets, probabilities)
    statistics = np.array([one for chain in chains for one in chain.statistics[burn_in:]])
    means = trace.mean(axis=(0, 1))
    samples = draws[np.linspace(0, len(draws) - 1, KEPT_SAMPLES).astype(int)]
    best = _log_posteriors(statistics, data.weights, means).argmax(axis=0)
    samples[0] = draws[np.repeat(best, data.sizes), np.arange(draws.shape[1])]
    report = {
        "chains": _CHAINS,
        "sweeps": 2 * burn_in,
        "scale_reduction": round(_scale_reduction(trace), 3),
        "converged": _scale_reduction(trace) < CONVERGED_BELOW,
        **{name: round(float(mean), 4) for name, mean in zip(_TRACED, means, strict=True)},
    }
    return Posterior(probabilities, samples, report)


def consensus(probabilities: Floats, size: int, level: float) -> Indices:
    """Each item not yet claimed claims all that reach the level with it. One claimed twice stays where the product of
    its probabilities is highest."""
    together = square(probabilities, size, diagonal=1)
    reaches = together >= np.float32(level)
    is_claimed, founders = np.zeros(size, dtype=bool), []
    for item in range(size):
        if not is_claimed[item]:
            founders.append(item)
            is_claimed |= reaches[item]
    claims = reaches[:, founders]
    products = np.log(np.maximum(together, 1e-6), dtype=np.float64) @ claims
    return np.where(claims, products, -np.inf).argmax(axis=1).astype(np.int32)


def _likelihood_ratio(low: float, high: float, low_variance: float, high_variance: float) -> Doubles:
    """The `curve` that a sweep takes. It is held level past its turning point: nearer never means less likely."""
    constant = (log(high_variance / low_variance) + high * high / high_variance - low * low / low_variance) / 2
    linear = low / low_variance - high / high_variance
    quadratic = (1 / high_variance - 1 / low_variance) / 2
    turn = -linear / (2 * quadratic) if quadratic else 0.0
    return np.array([constant, linear, quadratic, turn if quadratic < 0 else -1e9, turn if quadratic > 0 else 1e9])


def _log_posteriors(statistics: Doubles, weights: Doubles, values: Doubles) -> Doubles:
    """[draw, concept], but for a constant of each concept."""
    fit = statistics[..., : kernels.SQUARES + 1] @ _likelihood_ratio(*values[1:])[:3]
    return weights * fit + statistics[..., kernels.SETS] * log(values[0]) + statistics[..., kernels.ARRANGEMENTS]


def _scale_reduction(trace: Doubles) -> float:
    """The worst of the parameters, from [chain, sweep, parameter]. Near 1 once the chains tell one story."""
    within = trace.var(axis=1, ddof=1).mean(axis=0)
    between = trace.mean(axis=1).var(axis=0, ddof=1)
    return float(np.sqrt(1 - 1 / trace.shape[1] + between / np.maximum(within, 1e-12)).max())


def _gamma(value: float, prior: tuple[float, float]) -> float:
    shape, scale = prior
    return (shape - 1) * log(value) - value / scale
