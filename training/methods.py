"""Train every parameter of the published methods: sound scores, the SVM, probability curves, thresholds, CRP priors.

python -m training.methods            writes the shipped files, from all training and test lists
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import brentq
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from engine.align import scores as sound_scores
from engine.align.pairwise import Floats
from engine.cognates import parameters as shipped
from engine.cognates.detect import pair_distances
from engine.cognates.evaluation import score_partition
from engine.cognates.grouping import cut
from engine.cognates.parameters import CrpPriors, Logistic, MethodParameters, Parameters
from engine.cognates.registry import METHODS
from engine.cognates.scores.batches import Scorer
from engine.cognates.scores.svm import svm_features
from engine.cognates.settings import Settings
from training.corpus import Judged, trainable
from training.sound_scores import train_sound_scores

EVERYTHING = {name: ("upgma", "infomap", "mcl") for name in METHODS if name != "learned"}
SVM_C = 0.82
PAIRS_PER_LIST = 5000
# Thresholds are chosen on a sample of each large list's concepts, with about this many pairs.
CUT_PAIRS_PER_LIST = 15_000
# Chosen on the training lists, for calibration at little cost in F. The shift is a share of the gap between the means.
CRP_EVIDENCE, CRP_SHIFT = 8.0, 0.15


@dataclass(frozen=True)
class Scored:
    judged: Judged
    distances: Floats


def train_parameters(lists: Sequence[Judged], wanted: Mapping[str, Sequence[str]] = EVERYTHING) -> Parameters:
    """`wanted` names the scores to train, each with the partitions that need a threshold."""
    sounds = train_sound_scores(lists)
    features = [svm_features(one.items, Scorer(sounds)) for one in lists] if "svm" in wanted else []
    svm = train_svm(lists, features) if features else Logistic((), 0.0)
    methods = {}
    for score, cuts in wanted.items():
        if score == "svm":
            distances = [1 - svm(*own) for own in features]
        else:
            distances = [pair_distances(one.items, score, Scorer(sounds), svm) for one in lists]
        scored = [Scored(*both) for both in zip(lists, distances, strict=True)]
        thresholds = {partition: 0.5 if score == "turchin" else best_threshold(scored, partition) for partition in cuts}
        methods[score] = MethodParameters(fit_probability(scored), thresholds, fit_priors(scored))
    return Parameters(sounds, svm, methods)


def train_svm(lists: Sequence[Judged], features: Sequence[tuple[Floats, ...]]) -> Logistic:
    """On one random pair of each list and concept, as in the paper, so that large lists do not decide."""
    random = np.random.default_rng(0)
    rows, answers = [], []
    for judged, own in zip(lists, features, strict=True):
        starts, ends = judged.items.pair_offsets[:-1], judged.items.pair_offsets[1:]
        chosen = random.integers(starts[starts < ends], ends[starts < ends])
        rows.append(np.column_stack([feature[chosen] for feature in own]))
        answers.append(judged.cognate[chosen])
    table, cognate = np.concatenate(rows), np.concatenate(answers)
    machine = SVC(kernel="linear", C=SVM_C).fit(table, cognate)
    platt = _fit_logistic(machine.decision_function(table), cognate)
    slope = platt.weights[0]
    return Logistic(tuple((slope * machine.coef_[0]).tolist()), float(slope * machine.intercept_[0] + platt.intercept))


def fit_probability(scored: Sequence[Scored]) -> Logistic:
    """Every list gives as many pairs."""
    random = np.random.default_rng(0)
    chosen = [random.integers(len(one.distances), size=PAIRS_PER_LIST) for one in scored]
    distances = np.concatenate([one.distances[pairs] for one, pairs in zip(scored, chosen, strict=True)])
    cognate = np.concatenate([one.judged.cognate[pairs] for one, pairs in zip(scored, chosen, strict=True)])
    return _fit_logistic(distances, cognate)


def best_threshold(scored: Sequence[Scored], partition: str) -> float:
    """The one with the best mean B-cubed F, to a hundredth."""

    @cache
    def mean_f(hundredths: int) -> float:
        settings = Settings(partition=partition, threshold=hundredths / 100)
        return float(np.mean([_f_score(one, settings) for one in scored]))

    best = 60
    for step in (12, 4, 1):
        while (better := max((best, best - step, min(best + step, 99)), key=mean_f)) != best:
            best = better
    return best / 100


def fit_priors(scored: Sequence[Scored]) -> CrpPriors:
    """Each list's expert partitions give one value of each parameter; the priors match their mean and spread."""
    within = [one.distances[one.judged.cognate] for one in scored]
    between = [one.distances[~one.judged.cognate] for one in scored]
    return CrpPriors(
        concentration=_gamma([_concentration(one.judged) for one in scored]),
        mean_within=_gamma([part.mean() for part in within]),
        mean_between=_gamma([part.mean() for part in between]),
        variance_within=float(np.mean([part.var() for part in within])),
        variance_between=float(np.mean([part.var() for part in between])),
        evidence=CRP_EVIDENCE,
        shift=CRP_SHIFT * float(np.mean([far.mean() - near.mean() for near, far in zip(within, between, strict=True)])),
    )


def _f_score(scored: Scored, settings: Settings) -> float:
    items, gold, found = scored.judged.items, [], []
    for concept in range(0, len(items.concept_ids), min(1 + len(scored.distances) // CUT_PAIRS_PER_LIST, 10)):
        members = items.item_range(concept)
        labels = cut(scored.distances[items.pair_range(concept)], members.stop - members.start, settings)
        found += (labels + members.start).tolist()
        gold += scored.judged.labels[members].tolist()
    return score_partition(gold, found).f


def _fit_logistic(values: np.ndarray, cognate: np.ndarray) -> Logistic:
    model = LogisticRegression(C=1e4).fit(values[:, np.newaxis], cognate)
    return Logistic((float(model.coef_[0, 0]),), float(model.intercept_[0]))


def _concentration(judged: Judged) -> float:
    """The likeliest: the one at which the process expects as many sets as the experts made."""
    seats = np.arange(len(judged.items)) - judged.items.concept_offsets[judged.items.concepts]
    return float(brentq(lambda alpha: (alpha / (alpha + seats)).sum() - (judged.labels.max() + 1), 1e-6, 1e4))


def _gamma(values: Sequence[float]) -> tuple[float, float]:
    mean, variance = float(np.mean(values)), float(np.var(values))
    return mean * mean / variance, variance / mean


def main() -> None:
    parameters = train_parameters([Judged.read(entry) for entry in trainable()])
    parameters.sounds.save(sound_scores.SHIPPED)
    parameters.save(shipped.SHIPPED)


if __name__ == "__main__":
    main()
