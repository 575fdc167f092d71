"""The judgments that a run most doubts. It needs only stored probabilities, so a page can ask for it at any time."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.cognates.certainty import affinities
from engine.cognates.judged import Judged
from engine.cognates.result import ConceptProposal
from engine.wordlist import Span

_NEVER_SURE = 1e-3


@dataclass(frozen=True, slots=True)
class Doubt:
    concept: str
    form: str
    span: Span
    cognate_set: str
    fit: float | None  # its mean probability with the other words of its set; None where it is alone there
    better_set: str | None  # None where it would do better alone
    better_fit: float | None
    doubt: float  # above 0.5: how strongly the better place is preferred to the present one


def second_opinion(concepts: Mapping[str, ConceptProposal], judged: Judged, limit: int | None = None) -> list[Doubt]:
    """The judged words that would fit better elsewhere, the most doubtful first.

    `judged` may be newer than the run: it is `judged_sets(wordlist, detection.settings.morphemes)`.
    """
    found = [doubt for concept, proposal in concepts.items() for doubt in _doubts(concept, proposal, judged)]
    return sorted(found, key=lambda one: -one.doubt)[:limit]


def _doubts(concept: str, proposal: ConceptProposal, judged: Judged) -> list[Doubt]:
    names = [judged.get(item) for item in zip(proposal.forms, proposal.spans, strict=True)]
    # Group 0 holds the unjudged words, and as a place to go stands for a set of one's own.
    sets = list(dict.fromkeys([None, *names]))
    if len(sets) == 1:
        return []
    numbers = {name: number for number, name in enumerate(sets)}
    groups = np.array([numbers[name] for name in names], dtype=np.int32)
    items = np.arange(len(groups))
    fits = affinities(proposal.probabilities, groups)
    is_alone = np.bincount(groups)[groups] == 1
    bounded = fits.clip(_NEVER_SURE, 1 - _NEVER_SURE)
    odds = bounded / (1 - bounded)
    odds[:, 0] = 1
    own = np.where(is_alone, 1, odds[items, groups])
    odds[items, groups] = 0
    better = odds.argmax(axis=1)
    doubts = odds[items, better] / (odds[items, better] + own)
    return [
        Doubt(
            concept=concept,
            form=proposal.forms[item],
            span=proposal.spans[item],
            cognate_set=str(names[item]),
            fit=None if is_alone[item] else float(fits[item, groups[item]]),
            better_set=sets[better[item]],
            better_fit=float(fits[item, better[item]]) if better[item] else None,
            doubt=float(doubts[item]),
        )
        for item in np.flatnonzero((groups > 0) & (doubts > 0.5))
    ]
