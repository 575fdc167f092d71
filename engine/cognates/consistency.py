"""Slips that finished work tends to hold."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from engine.align.pairwise import normalised_distances, score_pairs, self_scores
from engine.align.scores import END_GAPS, shipped_scores
from engine.align.sets import fitting_rows
from engine.cognates.items import MAX_SEGMENTS
from engine.cognates.members import FilledSet, Member
from engine.sounds.encoding import encode_words
from engine.wordlist import Form, Transcription

UNLIKE = 0.75  # a distance of sound classes, at which words have next to nothing in common
_FIRST_TRIES = 3


def equal_but_apart(sets: Iterable[FilledSet]) -> list[list[Member]]:
    """Equal words or morphemes of one concept that share no set. A loan may well stand apart from its source."""
    equal: dict[tuple[str, bool, tuple[str, ...]], list[Member]] = defaultdict(list)
    for home in sets:
        for member in home.members:
            if member.segments and not member.form.loan:
                equal[member.form.concept, bool(member.judgment.span), member.segments].append(member)
    return [members for members in equal.values() if len(members) > 1 and _stand_apart(members)]


def _stand_apart(members: list[Member]) -> bool:
    homes = defaultdict(set)
    for member in members:
        homes[member.form.id].add(member.home)
    return any(one.isdisjoint(other) for one, other in combinations(set(map(frozenset, homes.values())), 2))


def unlike_their_sets(sets: Iterable[FilledSet], transcription: Transcription) -> list[tuple[Member, Member]]:
    """Members that resemble none of two or more others, each with the nearest of those; the most unlike first."""
    homes = [home for home in sets if len(home.members) > 2]
    members = [member for home in homes for member in home.members]
    if not members:
        return []
    words = encode_words([member.segments[:MAX_SEGMENTS] for member in members], transcription).sca
    scoring = shipped_scores().sca_scoring(END_GAPS)
    own = self_scores(words, scoring.table)
    counts = np.array([len(home.members) for home in homes])
    sizes, starts = np.repeat(counts, counts), np.repeat(np.cumsum(counts) - counts, counts)

    def distances(left: np.ndarray, steps: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
        """To the member that comes so many steps later in the same set, going round."""
        right = starts[left] + (left - starts[left] + steps) % sizes[left]
        return normalised_distances(score_pairs(words, left, right, scoring), own[left], own[right]), right

    # Most words resemble one of their next few neighbours, which spares comparing all with all.
    suspects = np.arange(len(members))
    for step in range(1, _FIRST_TRIES + 1):
        suspects = suspects[(step >= sizes[suspects]) | (distances(suspects, step)[0] > UNLIKE)]
    found = []
    for suspect in suspects.tolist():
        steps = np.arange(1, sizes[suspect])
        apart, others = distances(np.full(len(steps), suspect), steps)
        if apart.min() > UNLIKE:
            found.append((float(apart.min()), members[suspect], members[others[apart.argmin()]]))
    return [(member, nearest) for _, member, nearest in sorted(found, key=lambda one: -one[0])]


def misfit_alignments(sets: Iterable[FilledSet]) -> list[Member]:
    """Members whose stored alignment does not spell them, or is not as wide as the rest of its set."""
    found = []
    for home in sets:
        stored = [member.judgment.alignment for member in home.members]
        if any(stored):
            fitting = fitting_rows([member.segments for member in home.members], stored)
            found += [member for place, member in enumerate(home.members) if stored[place] and place not in fitting]
    return found


def entered_twice(forms: Sequence[Form]) -> list[list[Form]]:
    same = defaultdict(list)
    for form in forms:
        same[form.concept, form.language, form.text].append(form)
    return [twins for twins in same.values() if len(twins) > 1]
