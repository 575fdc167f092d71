"""The five features of Jäger, List & Sofroniev (2017), over which a linear SVM decides."""

from dataclasses import replace

import numpy as np

from engine.align.pairwise import Floats
from engine.cognates.items import Items
from engine.cognates.scores.batches import Scorer
from engine.cognates.scores.lexstat import lexstat_distances
from engine.cognates.scores.pmi import calibrated_pmi, doculect_similarity
from engine.progress import part_of


def svm_features(items: Items, scorer: Scorer) -> tuple[Floats, ...]:
    """Pair arrays: LexStat distance, PMI, doculect similarity, the concept's mean word length, and its stability."""
    lexstat = lexstat_distances(items, replace(scorer, progress=part_of(scorer.progress, 0, 0.4)))
    pmi = calibrated_pmi(items, replace(scorer, progress=part_of(scorer.progress, 0.4, 1)))
    left, right = items.pairs
    by_languages = doculect_similarity(items, pmi.surprise)
    # A language has few synonyms to judge by, and is as near to itself as to its nearest relative.
    np.fill_diagonal(by_languages, np.nan)
    by_languages = np.nan_to_num(by_languages)
    np.fill_diagonal(by_languages, by_languages.max(axis=1, initial=0))
    similarity = by_languages[items.languages[left], items.languages[right]]

    length, stability = np.empty_like(lexstat), np.empty_like(lexstat)
    lengths = items.words.asjp.lengths
    for concept in range(len(items.concept_ids)):
        pairs = items.pair_range(concept)
        length[pairs] = lengths[items.item_range(concept)].mean()
        stability[pairs] = abs(_correlation(np.exp(-pmi.surprise[pairs]), similarity[pairs]))
    return lexstat, pmi.scores, similarity, length, stability


def _correlation(first: Floats, second: Floats) -> float:
    """0 where it is undefined."""
    if len(first) < 2 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return 0.0
    return float(np.corrcoef(first, second)[0, 1])
