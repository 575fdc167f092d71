"""Trains the stages one after another, each on what the stages before it make of the examples."""

from collections.abc import Sequence

import numpy as np

from engine.cognates.learned.adaptation import doubtfulness, importance
from engine.cognates.learned.analysis import STAGES, Analysis
from engine.cognates.learned.network import Weights, sigmoid
from training.learned.descent import Recipe, Sample, fit_network
from training.learned.examples import Example, balanced
from training.learned.sound_scores import train_sound_scores

_SAMPLE_SIZE = 500_000


def train(examples: Sequence[Example], recipe: Recipe) -> Weights:
    examples = balanced(examples)
    sound_scores = train_sound_scores(examples)
    analyses = [Analysis(example.items, example.spelling, sound_scores) for example in examples]
    networks = []
    for stage in STAGES:
        for analysis in analyses:
            stage.prepare(analysis)
        networks.append(fit_network(_draw_sample(examples, analyses, stage.rows), recipe))
        for analysis in analyses:
            analysis.apply(networks[-1], stage.rows)
    return Weights(sound_scores, tuple(networks))


def _draw_sample(examples: Sequence[Example], analyses: Sequence[Analysis], rows: slice) -> Sample:
    """Doubtful pairs are drawn more often, and weigh less to make up for it."""
    random = np.random.default_rng(0)
    total = sum(example.weight for example in examples)
    numbers: dict[str, int] = {}
    parts = []
    for example, analysis in zip(examples, analyses, strict=True):
        probabilities = sigmoid(analysis.logits)
        weights, doubt = importance(example.items, probabilities), doubtfulness(probabilities)
        weights /= weights.sum()
        draws = weights * doubt * 2 * _SAMPLE_SIZE * example.weight / total
        pairs = np.repeat(np.arange(len(draws)), (draws + random.random(len(draws))).astype(int))
        number = numbers.setdefault(example.entry.name, len(numbers))
        parts.append(
            (analysis.features[rows, pairs].T, example.cognate[pairs], 1 / doubt[pairs], np.full(len(pairs), number))
        )
    return Sample(*(np.ascontiguousarray(np.concatenate(column)) for column in zip(*parts, strict=True)))
