"""Cognate detection: a score for every pair of words of one concept, then a partition of each concept."""

from dataclasses import replace

import numpy as np

from engine.align.pairwise import Floats
from engine.cognates.grouping import group_items
from engine.cognates.items import Items, encode
from engine.cognates.judged import judged_sets
from engine.cognates.parameters import Logistic, Parameters, shipped_parameters
from engine.cognates.partitions.crp import CONSENSUS
from engine.cognates.registry import PARTITIONS, resolve_names
from engine.cognates.result import Detection
from engine.cognates.scores.batches import Scorer
from engine.cognates.scores.lexstat import lexstat_distances
from engine.cognates.scores.pmi import pmi_distances
from engine.cognates.scores.surface import edit_distance_of_pairs, edit_distances, sca_distances, turchin_distances
from engine.cognates.scores.svm import svm_features
from engine.cognates.settings import Settings
from engine.progress import Progress, ignore_progress, part_of
from engine.wordlist import Wordlist

# Beyond this a greater distance tells nothing more, and would only let one odd word pull a mean away.
MAX_DISTANCE = 1.5

_DISTANCES = {
    "turchin": turchin_distances,
    "edit": edit_distances,
    "sca": sca_distances,
    "lexstat": lexstat_distances,
    "pmi": pmi_distances,
}


def detect(
    wordlist: Wordlist,
    settings: Settings = Settings(),  # noqa: B008 (it is frozen)
    *,
    threads: int | None = None,
    progress: Progress = ignore_progress,
    parameters: Parameters | None = None,
) -> Detection:
    """The same settings give the same result on any number of threads. `parameters` replaces the shipped ones."""
    settings = resolve_names(settings)
    if settings.method == "learned":
        from engine.cognates.learned.learner import Learner

        return Learner(wordlist, settings, threads=threads, progress=progress).propose(wordlist)

    parameters = parameters or shipped_parameters()
    method, partition = str(settings.method), str(settings.partition)
    trained, is_sampled = parameters.methods[method], PARTITIONS[partition].is_sampled
    if settings.threshold is None:
        cut_like = "upgma" if partition == "tapered" else partition  # the tapered one starts from the same height
        settings = replace(settings, threshold=CONSENSUS if is_sampled else trained.thresholds[cut_like])

    items = encode(wordlist, settings.morphemes)
    scored = 0.2 if is_sampled else 0.85
    scorer = Scorer(parameters.sounds, settings.seed, threads, part_of(progress, 0, scored))
    distances = pair_distances(items, method, scorer, parameters.svm)
    return group_items(
        items,
        1 - distances if method == "svm" else trained.probability(distances),
        None if method == "svm" else distances,
        judged_sets(wordlist, settings.morphemes) if settings.use_judgments else {},
        settings,
        priors=trained.crp,
        threads=threads,
        progress=part_of(progress, scored, 1),
    )


def pair_distances(items: Items, method: str, scorer: Scorer, svm: Logistic) -> Floats:
    """A pair array: 0 for words that are alike, about 1 for words that are not."""
    left, right = items.pairs
    if not len(left):
        return np.zeros(0, dtype=np.float32)
    distances = 1 - svm(*svm_features(items, scorer)) if method == "svm" else _DISTANCES[method](items, scorer)
    if items.is_opaque.any():  # sound classes say nothing of these words, but their letters still do
        pairs = np.flatnonzero(items.is_opaque[left] | items.is_opaque[right])
        is_same = edit_distance_of_pairs(items.words.segments, left[pairs], right[pairs]) == 0
        farthest = MAX_DISTANCE if method in ("sca", "lexstat") else 1
        distances[pairs] = np.where(is_same & ~items.is_blank[left[pairs]], 0, farthest)
    return distances.clip(0, MAX_DISTANCE, out=distances)
