"""Fits a network by Adam (Kingma & Ba 2015). The networks are so small that numpy is as fast as any framework."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats
from engine.cognates.learned.network import Features, Network, sigmoid


@dataclass(frozen=True, slots=True)
class Recipe:
    widths: tuple[int, ...] = (48, 16)
    steps: int = 2500
    batch: int = 512
    rate: float = 6e-3
    # A corpus has millions of pairs but few thousand concepts, which a network would soon know by heart.
    decay: float = 0.7
    noise: float = 0.2  # added to the standardised features
    habit_penalty: float = 0.01
    seed: int = 0


@dataclass(frozen=True)
class Sample:
    features: Features  # a row for each pair
    targets: NDArray[np.bool_] | Floats
    weights: Floats
    lists: NDArray[np.intp]


def fit_network(sample: Sample, recipe: Recipe) -> Network:
    """Each list gets a bias of its own, for how readily its experts lump, so that the network need not learn it."""
    random = np.random.default_rng(recipe.seed)
    some = sample.features[:: max(len(sample.features) // 20000, 1)].astype(np.float32)
    mean, spread = some.mean(axis=0), some.std(axis=0) + 4
    sizes = (len(mean), *recipe.widths, 1)
    matrices = [
        random.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32) for inputs, outputs in pairwise(sizes)
    ]
    biases = [np.zeros(outputs, dtype=np.float32) for outputs in sizes[1:]]
    habits = np.zeros(sample.lists.max() + 1, dtype=np.float32)
    parameters = [*matrices, *biases, habits]
    moments = [(np.zeros_like(one), np.zeros_like(one)) for one in parameters]
    weights = sample.weights / sample.weights.mean() / recipe.batch
    noise = recipe.noise * random.standard_normal((20 * recipe.batch, len(mean)), dtype=np.float32)

    for step in range(1, recipe.steps + 1):
        rows = random.integers(len(weights), size=recipe.batch)
        lists, start = sample.lists[rows], random.integers(len(noise) - recipe.batch)
        values = [(sample.features.take(rows, axis=0) - mean) / spread + noise[start : start + recipe.batch]]
        for matrix, bias in zip(matrices[:-1], biases, strict=False):
            values.append(np.maximum(values[-1] @ matrix + bias, 0))
        logits = (values[-1] @ matrices[-1] + biases[-1])[:, 0] + habits[lists]
        errors = (sigmoid(logits) - sample.targets[rows]) * weights[rows]
        habit_slopes = np.bincount(lists, errors + recipe.habit_penalty * habits[lists] * weights[rows], len(habits))
        slopes = [*_backpropagate(matrices, values, errors), habit_slopes]

        rate = recipe.rate * min(step / 100, 1 - step / recipe.steps)
        for matrix in matrices:
            matrix *= 1 - rate * recipe.decay
        for parameter, slope, (first, second) in zip(parameters, slopes, moments, strict=True):
            first += 0.1 * (slope - first)
            second += 0.01 * (slope * slope - second)
            parameter -= rate * first / (np.sqrt(second / (1 - 0.99**step)) + 1e-7)

    # The first layer takes over the standardising, so that the network reads features as they are stored.
    matrices[0] /= spread[:, None]
    biases[0] -= mean @ matrices[0]
    return Network(tuple(np.column_stack([matrix.T, bias]) for matrix, bias in zip(matrices, biases, strict=True)))


def _backpropagate(matrices: list[Floats], values: list[Floats], errors: Floats) -> list[Floats]:
    """The slopes of the matrices, then of the biases. `values` are the inputs of each layer."""
    matrix_slopes: list[Floats] = []
    bias_slopes: list[Floats] = []
    signal = errors[:, None]
    for depth in reversed(range(len(matrices))):
        matrix_slopes.insert(0, values[depth].T @ signal)
        bias_slopes.insert(0, signal.sum(axis=0))
        if depth:
            signal = signal.dot(matrices[depth].T) * (values[depth] > 0)
    return matrix_slopes + bias_slopes
