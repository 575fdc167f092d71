import random
from dataclasses import replace
from itertools import product
from math import lgamma, log

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from engine.align.linkage import flat_clusters
from engine.cognates.evaluation import calibration_error, score_partition
from engine.cognates.pairs import same_label, square
from engine.cognates.parameters import CrpPriors
from engine.cognates.partitions import crp_kernels
from engine.cognates.partitions.crp import consensus, sample_posterior
from engine.cognates.partitions.infomap import infomap
from engine.cognates.partitions.markov import markov_clusters
from engine.sounds.encoding import offsets_of

PRIORS = CrpPriors((1.5, 1.5), (8, 0.06), (80, 0.011), 0.05, 0.03, evidence=8, shift=0.06)


def planted(generator, labels, within=0.3, between=0.9, spread=0.15):
    return generator.normal(np.where(same_label(labels), within, between), spread).astype(np.float32)


def description_length(edges, modules):
    """The map equation as it is published, in nats."""

    def plogp(shares):
        return sum(share * log(share) for share in shares if share > 0)

    visits = edges.sum(axis=1) / edges.sum()
    exits = [edges[modules == one][:, modules != one].sum() / edges.sum() for one in set(modules)]
    stays = [visits[modules == one].sum() for one in set(modules)]
    return plogp([sum(exits)]) - 2 * plogp(exits) - plogp(visits) + plogp(np.add(exits, stays))


def test_upgma_agrees_with_scipy():
    generator = np.random.default_rng(0)
    for size, threshold in product((2, 3, 9, 40), (0.2, 0.45, 0.6)):
        distances = generator.random(size * (size - 1) // 2).astype(np.float32)
        expected = fcluster(linkage(distances, "average"), threshold, "distance")
        assert (same_label(flat_clusters(distances, size, threshold)) == same_label(expected)).all()


def test_infomap_finds_descriptions_as_short_as_igraphs():
    igraph = pytest.importorskip("igraph")
    generator, ours, theirs = np.random.default_rng(0), [], []
    random.seed(0)
    for size in range(8, 48, 2):
        distances = planted(generator, generator.integers(size // 4, size=size), spread=0.25)
        edges = square(distances <= 0.5, size).astype(int)
        ours.append(description_length(edges, infomap(distances, size, 0.5)))
        found = igraph.Graph.Adjacency(edges.tolist(), mode="undirected").community_infomap()
        theirs.append(description_length(edges, np.array(found.membership)))
    assert sum(ours) <= sum(theirs) * 1.001
    assert (np.array(ours) <= np.array(theirs) * 1.02).all()


@pytest.mark.parametrize("partition", [flat_clusters, infomap, markov_clusters])
def test_one_stray_link_does_not_join_two_sets(partition):
    labels = np.repeat([0, 1, 2], [6, 5, 1])
    distances = np.where(same_label(labels), 0.2, 0.9).astype(np.float32)
    distances[6] = 0.4
    assert (same_label(partition(distances, len(labels), 0.5)) == same_label(labels)).all()
    assert partition(np.zeros(0, dtype=np.float32), 1, 0.5).tolist() == [0]


def test_the_sampler_draws_from_the_exact_posterior():
    size, copies, alpha = 5, 300, 0.8
    gains = np.random.default_rng(3).normal(0, 1.5, 10).astype(np.float32)
    partitions = {
        same_label(np.array(labels)).tobytes(): np.array(labels) for labels in product(range(size), repeat=size)
    }
    weights = []
    for labels in partitions.values():
        seating = sum(log(alpha) + lgamma(count) for count in np.bincount(labels) if count)
        weights.append(np.exp(seating + gains[same_label(labels)].sum()))
    exact = np.average([same_label(labels) for labels in partitions.values()], axis=0, weights=weights)

    labels, together = np.zeros(size * copies, dtype=np.int32), []
    layout = np.tile(gains, copies), offsets_of([10] * copies), offsets_of([size] * copies)
    plain = np.ones(copies), np.zeros(copies), np.zeros(len(labels), dtype=bool), np.array([0, 1, 0, -1e9, 1e9])
    for sweep in range(60):
        crp_kernels.sweep(*layout, *plain, log(alpha), sweep, labels, np.empty((copies, crp_kernels.STATISTICS)))
        together += [same_label(own) for own in labels.reshape(copies, size)] if sweep >= 10 else []
    assert np.mean(together, axis=0) == pytest.approx(exact, abs=0.02)


def drawn_from_the_model(alpha, spread, concepts=60, size=14):
    generator, truth = np.random.default_rng(0), []
    for _ in range(concepts):
        labels = []
        for seated in range(size):
            labels.append(seated if generator.random() < alpha / (alpha + seated) else generator.choice(labels))
        truth.append(np.array(labels))
    distances = np.concatenate([planted(generator, labels, 0.35, 0.85, spread) for labels in truth])
    return truth, (distances, offsets_of([size] * concepts), np.full(size * concepts, -1, dtype=np.int32))


def test_the_restaurant_process_recovers_its_own_partitions_and_parameters():
    truth, data = drawn_from_the_model(alpha=2, spread=0.15)
    posterior = sample_posterior(*data, PRIORS)
    agreed = [consensus(own, 14, 0.75) for own in np.split(posterior.probabilities, len(truth))]
    for found in (agreed, np.split(posterior.samples[0], len(truth))):
        labelled = [[(concept, label) for concept, own in enumerate(one) for label in own] for one in (truth, found)]
        assert score_partition(*labelled).f > 0.97
    report = posterior.report
    assert report["converged"]
    assert (report["mean_within"], report["mean_between"]) == pytest.approx((0.35, 0.85), abs=0.02)
    assert report["concentration"] == pytest.approx(2, abs=0.4)


def test_the_posterior_is_calibrated_where_distances_are_independent():
    truth, data = drawn_from_the_model(alpha=2, spread=0.4)
    posterior = sample_posterior(*data, replace(PRIORS, evidence=100, shift=0))
    assert ((posterior.probabilities > 0.1) & (posterior.probabilities < 0.9)).mean() > 0.05
    assert calibration_error(np.concatenate([same_label(labels) for labels in truth]), posterior.probabilities) < 0.03


def test_a_word_claimed_twice_stays_where_it_is_likelier():
    assert same_label(consensus(np.array([0.8, 0.1, 0.95], dtype=np.float32), 3, 0.75)).tolist() == [False, False, True]
