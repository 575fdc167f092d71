"""Fits the networks that say how sure a proposal is, on families that no published figure is measured on."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from engine.align.pairwise import Floats
from engine.cognates.certainty import signs_of_error
from engine.cognates.learned.learner import Learner
from engine.cognates.learned.network import Network
from engine.cognates.result import ConceptProposal
from engine.sounds.encoding import Indices
from engine.wordlist import Wordlist
from training.corpus import Entry, trainable
from training.learned.descent import Recipe, Sample, fit_network
from training.learned.examples import CUTS, cut, judged_only
from training.learned.folds import held_out_weights, scored_lists

_RECIPE = Recipe(widths=(24, 8), steps=1500, decay=0.3, noise=0.05, habit_penalty=1.0)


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


def train_certainty() -> tuple[Network, ...]:
    """One network for being misplaced, and one for a word's share of the corrections."""
    scored = frozenset().union(*(entry.families for entry in scored_lists()))
    signs, targets, weights = [], [], []
    for entry in trainable(without=scored):
        for wordlist, share, proposals in _runs(entry):
            sets = wordlist.word_sets()
            for proposal in proposals:
                gold = expert_groups(proposal, sets)
                signs.append(signs_of_error(proposal.probabilities, proposal.groups).T)
                targets.append([misplaced(gold, proposal.groups), correction_shares(gold, proposal.groups)])
                weights.append(np.full(len(gold), share * len(wordlist.forms) ** -0.3, dtype=np.float32))
    features, word_weights = np.ascontiguousarray(np.vstack(signs)), np.concatenate(weights)
    one_list = np.zeros(len(features), dtype=np.intp)
    return tuple(fit_network(Sample(features, one, word_weights, one_list), _RECIPE) for one in np.hstack(targets))


def _runs(entry: Entry) -> Iterator[tuple[Wordlist, float, list[ConceptProposal]]]:
    """Proposals for each cut of a list: with nothing reviewed, and for each half with the other half reviewed."""
    wordlist = entry.read()
    for languages, concepts, share in CUTS:
        part = cut(wordlist, languages, concepts, np.random.default_rng(0))
        learner = Learner(part, weights=held_out_weights(entry.families))
        names = learner.items.concept_ids
        for reviewed, wanted in (([], names), (names[::2], names[1::2]), (names[1::2], names[::2])):
            yield part, share, list(learner.propose(judged_only(part, set(reviewed)), wanted).concepts.values())
