"""What the other words say of a pair: how close its languages are, and the graph of likely cognates of its concept."""

from dataclasses import dataclass

import numpy as np

from engine.align.pairwise import Floats
from engine.cognates.items import Items
from engine.cognates.learned.network import STEPS_PER_UNIT, Features, pack, sigmoid

KINSHIP_FEATURES = 2
GRAPH_FEATURES = 30


@dataclass(frozen=True)
class Kinship:
    """Square tables over the languages."""

    shared: Floats  # the share of their pairs of words that are likely cognates
    likeness: Floats  # the mean likeness of those likely cognates
    concepts: Floats  # the number of pairs that these rest on


def kinship(items: Items, probabilities: Floats, likeness: Floats) -> Kinship:
    first, second = items.pairs
    count = len(items.language_ids)
    cells = items.languages[first] * count + items.languages[second]

    def total(values: Floats | None) -> Floats:
        table = np.bincount(cells, values, minlength=count * count).reshape(count, count)
        return (table + table.T).astype(np.float32)

    pairs, cognates = total(None), total(probabilities)
    shared = (cognates + 1) / (pairs + 3)
    np.fill_diagonal(shared, 1)
    return Kinship(shared, (total(probabilities * likeness) + 6) / (cognates + 2), pairs)


def kinship_features(items: Items, kin: Kinship) -> Features:
    first, second = items.pairs
    tables = pack(np.array([np.log(kin.shared) + 1, kin.likeness - 3]))
    return tables.reshape(KINSHIP_FEATURES, -1).take(
        items.languages[first] * len(kin.shared) + items.languages[second], axis=1
    )


def graph_features(items: Items, concept: int, kin: Kinship, logits: Floats, evidence: Features) -> Features:
    """`logits` are the last network's, and `evidence` is a likeness of the two words alone, for the concept's pairs."""
    words = items.item_range(concept)
    size = words.stop - words.start
    first, second = (side[items.pair_range(concept)] - words.start for side in items.pairs)
    upper, lower = first * size + second, second * size + first

    def square(values: Floats, diagonal: float) -> Floats:
        table = np.full(size * size, diagonal, dtype=np.float32)
        table[upper] = table[lower] = values
        return table.reshape(size, size)

    languages = items.languages[words]
    cells = languages[:, None] * len(kin.shared) + languages
    shared = kin.shared.take(cells)
    linked = square(sigmoid(logits), 0)
    others = linked.copy()
    np.fill_diagonal(linked, 1)
    likeness = square(evidence / STEPS_PER_UNIT, 3)
    synonyms = (languages[:, None] == languages).astype(np.float32)
    np.fill_diagonal(synonyms, 0)

    # A word's likely set, as weights that sum to 1. Many near-identical words weigh little more than one.
    novelty = 1 / (linked * shared**4).sum(axis=1)
    members = linked * linked * novelty
    set_sizes = members.sum(axis=1)
    members /= set_sizes[:, None]
    relatives = shared**6 * novelty * (1 - synonyms)
    np.fill_diagonal(relatives, 0)
    relatives /= relatives.sum(axis=1, keepdims=True) + 1e-12

    set_to_word = members @ linked
    set_likeness = members @ likeness
    set_shared = members @ shared
    sets_shared = set_shared @ members.T
    sets_linked = set_to_word @ members.T
    relatives_to_word = relatives @ linked
    weighted = linked * novelty
    common = weighted @ linked
    degrees = common.diagonal()
    rivals = linked @ synonyms

    # Each pair is put with the word of the smaller set first.
    swap = set_sizes[first] > set_sizes[second]
    small, large = np.where(swap, second, first), np.where(swap, first, second)
    ahead, behind = small * size + large, large * size + small
    of_pairs = [
        np.log(shared) + 1,
        kin.likeness.take(cells) - 3,
        np.log1p(kin.concepts.take(cells)) - 4,
        3 * sets_linked,
        np.log(sets_linked + 1e-3) / 2 + 1,
        set_likeness @ members.T,
        np.log(sets_shared) + 1,
        3 * common / np.sqrt(degrees[:, None] * degrees),
        3 * relatives_to_word @ relatives.T,
        2 * np.sqrt(members @ synonyms @ members.T * np.maximum(set_sizes[:, None], set_sizes)),
    ]
    of_directions = [3 * set_to_word, set_likeness, 3 * relatives_to_word, 2 * np.minimum(rivals, 1)]
    of_words = [
        np.log(set_sizes),
        3 * weighted.sum(axis=1) / novelty.sum(),
        np.log(sets_shared.diagonal()) + 1,
        np.minimum(synonyms.sum(axis=1), 2),
    ]
    mean_link = novelty @ others @ novelty / max(novelty @ (novelty.sum() - novelty), 1e-6)
    of_concept = [3 * mean_link, np.log(novelty.sum()) - 2, 2 * mean_link / (shared.take(upper).mean() + 0.05)]
    by_direction, by_word = np.reshape(of_directions, (-1, size * size)), np.array(of_words)
    rows = [
        logits / 3,
        np.reshape(of_pairs, (-1, size * size)).take(ahead, axis=1),
        by_direction.take(ahead, axis=1),
        by_direction.take(behind, axis=1),
        by_word.take(small, axis=1),
        by_word.take(large, axis=1),
        np.repeat(np.array(of_concept)[:, None], len(logits), axis=1),
    ]
    return pack(np.vstack(rows, dtype=np.float32))
