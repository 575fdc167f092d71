"""A run beside the judgments. Sets are compared within each concept, on the words that are judged.

A concept in which the run kept to any judgment is never scored: the run was told the answer there.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.cognates.evaluation import (
    CalibrationBin,
    PartitionScores,
    average_precision,
    calibration_bins,
    calibration_error,
    count_corrections,
    score_partition,
)
from engine.cognates.judged import Judged
from engine.cognates.pairs import same_label, upper_triangle
from engine.cognates.result import ConceptProposal, Detection
from engine.progress import Progress, ignore_progress

THRESHOLDS = tuple(step / 20 for step in range(1, 20))


@dataclass(frozen=True, slots=True)
class Difference:
    concept: str
    words: int
    corrections: int


@dataclass(frozen=True, slots=True)
class Comparison:
    words: int  # or morphemes
    concepts: int
    scores: PartitionScores
    average_precision: float | None
    calibration_error: float
    calibration: list[CalibrationBin]
    differences: list[Difference]  # the concepts that need corrections, worst first


def compare(detection: Detection, gold: Judged) -> Comparison | None:
    """None where there is nothing to score."""
    concepts = scorable(detection, gold).concepts
    if not concepts:
        return None
    cognate, probabilities, differences, words = [], [], [], 0
    for concept, proposal in concepts.items():
        names = _gold_names(proposal, gold)
        is_judged = np.array([name is not None for name in names])
        judged_names = [name for name in names if name is not None]
        both_judged = (is_judged[:, np.newaxis] & is_judged)[upper_triangle(len(names))]
        cognate.append(same_label(np.unique(judged_names, return_inverse=True)[1]))
        probabilities.append(proposal.probabilities[both_judged])
        words += len(judged_names)
        if corrections := count_corrections(judged_names, proposal.groups[is_judged].tolist()):
            differences.append(Difference(concept, len(judged_names), corrections))
    pairs = np.concatenate(cognate), np.concatenate(probabilities)
    return Comparison(
        words=words,
        concepts=len(concepts),
        scores=score_sets(replace(detection, concepts=concepts), gold),
        average_precision=average_precision(*pairs),
        calibration_error=calibration_error(*pairs),
        calibration=calibration_bins(*pairs),
        differences=sorted(differences, key=lambda difference: -difference.corrections),
    )


def threshold_curve(
    detection: Detection, gold: Judged, thresholds: Sequence[float] = THRESHOLDS, progress: Progress = ignore_progress
) -> dict[float, PartitionScores]:
    """The scores that the run would have at each threshold. Empty where there is nothing to score."""
    from engine.cognates.grouping import regroup  # needs numba, which merely reading a comparison does not

    detection, curve = scorable(detection, gold), {}
    for done, threshold in enumerate(thresholds if detection.concepts else ()):
        progress(done / len(thresholds), "Trying thresholds")
        curve[threshold] = score_sets(regroup(detection, threshold), gold)
    return curve


def scorable(detection: Detection, gold: Judged) -> Detection:
    """The run's concepts that have a judged word, and had none that it could see."""
    concepts = {
        concept: proposal
        for concept, proposal in detection.concepts.items()
        if not proposal.anchors and any(item in gold for item in zip(proposal.forms, proposal.spans, strict=True))
    }
    return replace(detection, concepts=concepts)


def score_sets(detection: Detection, gold: Judged) -> PartitionScores:
    """For a run that is `scorable`, and has a concept."""
    expected, found = [], []
    for concept, proposal in detection.concepts.items():
        for name, group in zip(_gold_names(proposal, gold), proposal.groups.tolist(), strict=True):
            if name is not None:
                expected.append((concept, name))
                found.append((concept, group))
    return score_partition(expected, found)


def _gold_names(proposal: ConceptProposal, gold: Judged) -> list[str | None]:
    return [gold.get(item) for item in zip(proposal.forms, proposal.spans, strict=True)]
