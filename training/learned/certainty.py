"""Fits the networks that say how sure a proposal is, to the mistakes that the detector makes on unseen families."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats
from engine.cognates.certainty import SHIPPED, signs_of_error
from engine.cognates.learned.learner import Learner
from engine.cognates.learned.network import Features, Network, load_networks, save_networks
from engine.cognates.result import ConceptProposal
from engine.sounds.encoding import Indices
from engine.wordlist import Wordlist
from training.corpus import Entry, trainable
from training.learned.descent import Recipe, Sample, fit_network
from training.learned.examples import cut, judged_only
from training.learned.folds import fold_of, fold_path, held_out_weights

# At most so many languages and concepts, and the cut's share of its list's weight.
_CUTS = ((50, 120, 0.8), (6, 60, 0.2))
_RECIPE = Recipe(widths=(24, 8), steps=2500, decay=0.3, noise=0.05, habit_penalty=1.0)


def expert_groups(proposal: ConceptProposal, sets: dict[str, tuple[str, ...]]) -> Indices:
    return np.unique([sets[form][0] for form in proposal.forms], return_inverse=True)[1].astype(np.int32)


def misplaced(gold: Indices, groups: Indices) -> NDArray[np.bool_]:
    """The words that must change sets, once proposed and expert sets are matched one to one, largest overlap first."""
    overlaps = _overlaps(gold, groups)
    matches = np.full(len(overlaps), -1)
    while overlaps.any():
        group, expert_set = np.unravel_index(overlaps.argmax(), overlaps.shape)
        matches[group] = expert_set
        overlaps[group] = overlaps[:, expert_set] = 0
    return matches[groups] != gold


def correction_shares(gold: Indices, groups: Indices) -> Floats:
    """A word that must be moved costs one correction, and the words of a set that must be merged share one."""
    overlaps = _overlaps(gold, groups)
    meant, staying = overlaps.argmax(axis=1), overlaps.max(axis=1)
    order = np.argsort(-staying, kind="stable")
    is_merged = np.ones(len(overlaps), dtype=bool)
    is_merged[order[np.unique(meant[order], return_index=True)[1]]] = False
    return np.where(meant[groups] == gold, (is_merged / staying)[groups], 1).astype(np.float32)


def _overlaps(gold: Indices, groups: Indices) -> NDArray[np.intp]:
    overlaps = np.zeros((groups.max() + 1, gold.max() + 1), dtype=np.intp)
    np.add.at(overlaps, (groups, gold), 1)
    return overlaps


@cache
def held_out_certainty(families: frozenset[str]) -> tuple[Network, ...]:
    """For `assess(..., networks=...)`."""
    path = fold_path(SHIPPED, families)
    if not path.exists():
        save_networks(path, train_certainty(fold_of(families)))
    return load_networks(path)[0]


def train_certainty(without: frozenset[str]) -> tuple[Network, ...]:
    """One network for being misplaced, and one for a word's share of the corrections."""
    signs, targets, weights = (np.concatenate(part) for part in zip(*map(_words_of, trainable(without)), strict=True))
    one_list = np.zeros(len(signs), dtype=np.intp)
    return tuple(fit_network(Sample(signs, target, weights, one_list), _RECIPE) for target in targets.T)


@cache
def _words_of(entry: Entry) -> tuple[Features, Floats, Floats]:
    """The signs, targets and weight of each proposed word, a row each."""
    signs, targets, weights = [], [], []
    for wordlist, share, proposals in _runs(entry):
        sets = wordlist.word_sets()
        for proposal in proposals:
            gold = expert_groups(proposal, sets)
            signs.append(signs_of_error(proposal.probabilities, proposal.groups))
            targets.append([misplaced(gold, proposal.groups), correction_shares(gold, proposal.groups)])
            weights.append(np.full(len(gold), share * len(wordlist.forms) ** -0.5, dtype=np.float32))
    return np.ascontiguousarray(np.hstack(signs).T), np.hstack(targets).T, np.concatenate(weights)


def _runs(entry: Entry) -> Iterator[tuple[Wordlist, float, list[ConceptProposal]]]:
    """Proposals for each cut of a list: with nothing reviewed, and for each half with the other half reviewed."""
    wordlist = entry.read()
    for languages, concepts, share in _CUTS:
        part = cut(wordlist, languages, concepts, np.random.default_rng(0))
        learner = Learner(part, weights=held_out_weights(entry.families))
        names = learner.items.concept_ids
        for reviewed, wanted in (([], names), (names[::2], names[1::2]), (names[1::2], names[::2])):
            yield part, share, list(learner.propose(judged_only(part, set(reviewed)), wanted).concepts.values())
