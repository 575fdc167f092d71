"""From pair scores to proposed sets, for every method alike. Judgments are constraints that no partition can break."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.align.linkage import flat_clusters
from engine.align.pairwise import Floats
from engine.cognates.certainty import affinities, assess
from engine.cognates.items import Items
from engine.cognates.judged import Judged
from engine.cognates.pairs import same_label, square, upper_triangle
from engine.cognates.parameters import CrpPriors, shipped_parameters
from engine.cognates.partitions.crp import consensus, sample_posterior
from engine.cognates.partitions.infomap import infomap
from engine.cognates.partitions.markov import markov_clusters
from engine.cognates.partitions.tapered import tapered_clusters
from engine.cognates.registry import PARTITIONS, resolve_names
from engine.cognates.result import ConceptProposal, Detection
from engine.cognates.settings import Settings
from engine.parallel import thread_map
from engine.progress import Progress, ignore_progress
from engine.sounds.encoding import Indices
from engine.wordlist import Span

# Stand-ins for the distance of two items that must, and that must not, share a set. No mean of distances hides them.
_TOGETHER, _APART = -1.0, 1e12
_CONCEPTS_PER_TASK = 8


def group_items(
    items: Items,
    probabilities: Floats,
    distances: Floats | None,
    judged: Judged,
    settings: Settings,
    concepts: Sequence[int] | None = None,
    *,
    priors: CrpPriors | None = None,
    threads: int | None = None,
    progress: Progress = ignore_progress,
) -> Detection:
    """Propose sets for these concepts, or for all, from pair arrays. The settings must be complete.

    Without distances the threshold cuts 1 - probability.
    """
    samples, report = None, dict[str, Any]()
    if PARTITIONS[str(settings.partition)].is_sampled:
        posterior = sample_posterior(
            _forbid_same_word(items, 1 - probabilities if distances is None else distances, settings),
            items.concept_offsets,
            _number_judged_by_concept(items, judged),
            priors or shipped_parameters().methods["svm"].crp,  # like the SVM's, such distances are 1 - probability
            settings.seed,
            threads,
            progress,
        )
        probabilities, distances, samples, report = posterior.probabilities, None, posterior.samples, posterior.report
        progress = ignore_progress

    scored = {}
    for concept in range(len(items.concept_ids)) if concepts is None else concepts:
        members, pairs = items.item_range(concept), items.pair_range(concept)
        scored[items.concept_ids[concept]] = ConceptProposal(
            forms=items.forms[members],
            spans=items.spans[members],
            groups=np.zeros(0, dtype=np.int32),
            anchors={},
            probabilities=probabilities[pairs],
            certainty=np.zeros(0, dtype=np.float32),
            expected_corrections=0.0,
            distances=None if distances is None else distances[pairs],
            samples=None if samples is None else np.ascontiguousarray(samples[:, members]),
        )
    return _group_all(Detection(settings, scored, report), judged, threads, progress)


def regroup(
    detection: Detection, threshold: float, judged: Judged | None = None, *, threads: int | None = None
) -> Detection:
    """The same run at another threshold, without aligning again. Give `judged_sets` to keep to judgments."""
    settings = resolve_names(replace(detection.settings, threshold=threshold))
    return _group_all(replace(detection, settings=settings), judged or {}, threads, ignore_progress)


def regroup_concept(scored: ConceptProposal, judged: Judged, settings: Settings) -> ConceptProposal:
    """Everything in the proposal that follows from its pair arrays and samples, made anew."""
    size = len(scored.forms)
    sets, numbers = _number_judged(judged, scored.forms, scored.spans)
    words = np.unique(scored.forms, return_inverse=True)[1].astype(np.int32) if settings.morphemes else None
    is_judged = numbers >= 0
    if is_judged.all():
        labels = numbers
    else:
        labels = _partition(scored, numbers, words, settings)
        if sets:
            labels = _anchor(labels, numbers, len(sets), scored.probabilities)
        if words is not None:
            labels = _part_morphemes(labels, words, is_judged, scored.probabilities)

    order: dict[int, int] = {}
    groups = np.fromiter((order.setdefault(label, len(order)) for label in labels.tolist()), np.int32, size)
    certainty, corrections = assess(scored.probabilities, groups, is_judged)
    anchors = {order[number]: name for number, name in enumerate(sets)}
    return replace(scored, groups=groups, anchors=anchors, certainty=certainty, expected_corrections=corrections)


def cut(distances: Floats, size: int, settings: Settings) -> Indices:
    """A label for each item, by one of the partitions that take a distance threshold."""
    assert settings.threshold is not None
    if settings.partition == "infomap":
        return infomap(distances, size, settings.threshold, settings.seed)
    return {"upgma": flat_clusters, "tapered": tapered_clusters, "mcl": markov_clusters}[str(settings.partition)](
        distances, size, settings.threshold
    )


def _group_all(detection: Detection, judged: Judged, threads: int | None, progress: Progress) -> Detection:
    names = list(detection.concepts)

    def group(start: int) -> list[ConceptProposal]:
        batch = names[start : start + _CONCEPTS_PER_TASK]
        return [regroup_concept(detection.concepts[name], judged, detection.settings) for name in batch]

    batches = thread_map(group, range(0, len(names), _CONCEPTS_PER_TASK), threads, progress, "Grouping words")
    return replace(detection, concepts=dict(zip(names, (one for batch in batches for one in batch), strict=True)))


def _partition(scored: ConceptProposal, numbers: Indices, words: Indices | None, settings: Settings) -> Indices:
    size = len(numbers)
    if scored.samples is not None and settings.partition == "crp-map":
        return scored.samples[0].astype(np.int32)
    if PARTITIONS[str(settings.partition)].is_sampled:
        assert settings.threshold is not None
        return consensus(scored.probabilities, size, settings.threshold)
    distances = 1 - scored.probabilities if scored.distances is None else scored.distances
    if words is not None:
        distances = np.where(same_label(words), _APART, distances)
    if (is_judged := numbers >= 0).any():
        both_judged = (is_judged[:, np.newaxis] & is_judged)[upper_triangle(size)]
        distances = np.where(both_judged, np.where(same_label(numbers), _TOGETHER, _APART), distances)
    return cut(distances.astype(np.float32, copy=False), size, settings)


def _anchor(labels: Indices, numbers: Indices, count: int, probabilities: Floats) -> Indices:
    """Judged items go to their sets, labelled 0 to `count - 1`. Any other item joins the likeliest of the judged sets
    that its cluster touches; a cluster that touches none is a new set."""
    is_judged = numbers >= 0
    touches = np.zeros((labels.max() + 1, count), dtype=bool)
    touches[labels[is_judged], numbers[is_judged]] = True
    affinity = affinities(probabilities, np.where(is_judged, numbers, count).astype(np.int32))[:, :count]
    likeliest = np.where(touches[labels], affinity, -1).argmax(axis=1)
    return np.where(is_judged, numbers, np.where(touches[labels].any(axis=1), likeliest, count + labels))


def _part_morphemes(labels: Indices, words: Indices, is_judged: np.ndarray, probabilities: Floats) -> Indices:
    """Where a set has several morphemes of one word, all but the best-fitting start sets of their own."""
    fit = (square(probabilities, len(labels)) * (labels[:, np.newaxis] == labels)).sum(axis=1)
    labels, seen = labels.copy(), set()
    for item in np.lexsort((-fit, ~is_judged)):
        if (words[item], labels[item]) in seen and not is_judged[item]:
            labels[item] = labels.max() + 1
        seen.add((words[item], labels[item]))
    return labels


def _number_judged(judged: Judged, forms: list[str], spans: list[Span]) -> tuple[list[str], Indices]:
    """The judged sets among these items, and each item's place in that list or -1."""
    if not judged:
        return [], np.full(len(forms), -1, dtype=np.int32)
    places: dict[str, int] = {}
    names = map(judged.get, zip(forms, spans, strict=True))
    numbers = [-1 if name is None else places.setdefault(name, len(places)) for name in names]
    return list(places), np.array(numbers, dtype=np.int32)


def _number_judged_by_concept(items: Items, judged: Judged) -> Indices:
    numbers = np.empty(len(items), dtype=np.int32)
    for members in map(items.item_range, range(len(items.concept_ids))):
        numbers[members] = _number_judged(judged, items.forms[members], items.spans[members])[1]
    return numbers


def _forbid_same_word(items: Items, distances: Floats, settings: Settings) -> Floats:
    if not settings.morphemes:
        return distances
    words = np.unique(items.forms, return_inverse=True)[1]
    left, right = items.pairs
    return np.where(words[left] == words[right], np.float32(np.inf), distances)
