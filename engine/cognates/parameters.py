"""What the published methods learn from expert judgments. `python -m training.methods` writes the shipped values."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from engine.align.pairwise import Floats
from engine.align.scores import SoundScores, shipped_scores

SHIPPED = Path(__file__).with_name("parameters.json")


@dataclass(frozen=True, slots=True)
class Logistic:
    weights: tuple[float, ...]
    intercept: float

    def __call__(self, *features: Floats) -> Floats:
        total = np.full(len(features[0]), self.intercept, dtype=np.float32)
        for weight, feature in zip(self.weights, features, strict=True):
            total += weight * feature
        return (1 + np.tanh(total / 2)) / 2


@dataclass(frozen=True, slots=True)
class CrpPriors:
    """Gamma priors, each as (shape, scale), and the means of the exponential priors on the two variances."""

    concentration: tuple[float, float]
    mean_within: tuple[float, float]
    mean_between: tuple[float, float]
    variance_within: float
    variance_between: float
    evidence: float  # how many independent distances a word's distances to all the others are worth
    shift: float  # the standard deviation of an amount that is added to all the distances of a concept


@dataclass(frozen=True, slots=True)
class MethodParameters:
    probability: Logistic  # of a pair's distance
    thresholds: dict[str, float]  # by partition
    crp: CrpPriors


@dataclass(frozen=True, slots=True)
class Parameters:
    sounds: SoundScores
    svm: Logistic  # the linear SVM with Platt's curve folded in
    methods: dict[str, MethodParameters]

    def save(self, path: Path) -> None:
        """All but the sound scores, which have a file of their own."""
        values = {"svm": asdict(self.svm), "methods": {name: asdict(one) for name, one in self.methods.items()}}
        rounded = json.loads(json.dumps(values), parse_float=lambda text: float(f"{float(text):.4g}"))
        path.write_text(json.dumps(rounded, indent=1) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: Path, sounds: SoundScores) -> "Parameters":
        values = json.loads(path.read_bytes())
        methods = {
            name: MethodParameters(Logistic(**one["probability"]), one["thresholds"], CrpPriors(**one["crp"]))
            for name, one in values["methods"].items()
        }
        return cls(sounds, Logistic(**values["svm"]), methods)


@cache
def shipped_parameters() -> Parameters:
    return Parameters.load(SHIPPED, shipped_scores())
