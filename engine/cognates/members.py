"""Cognate sets with their words in them, judged and proposed alike: the shape that views across concepts need."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.sounds.segmentation import segment
from engine.wordlist import CognateSet, Form, Judgment, Transcription, Wordlist

if TYPE_CHECKING:
    from engine.align.sets import SetAlignment


@dataclass(eq=False, slots=True)
class Member:
    """A word, or one of its morphemes, in a set."""

    form: Form
    judgment: Judgment
    home: "FilledSet"
    segments: tuple[str, ...]
    is_judged: bool


@dataclass(eq=False)
class FilledSet:
    cognate_set: CognateSet
    transcription: Transcription
    members: list[Member] = field(default_factory=list)
    aligned: "SetAlignment | None" = None

    @property
    def alignment(self) -> "SetAlignment":
        """With a row for each member."""
        return self.aligned or alignments_of([self])[0]

    @cached_property
    def languages(self) -> set[str]:
        return {member.form.language for member in self.members}


def alignments_of(sets: Sequence[FilledSet]) -> "list[SetAlignment]":
    """For sets of one wordlist. Those that are yet to be aligned are aligned together, which is far quicker."""
    from engine.align.sets import SetWords, align_sets

    if waiting := [one for one in sets if one.aligned is None]:
        words = [
            SetWords(
                [member.segments for member in one.members],
                [member.judgment.alignment for member in one.members],
                one.cognate_set.ignored_columns,
            )
            for one in waiting
        ]
        for one, aligned in zip(waiting, align_sets(words, waiting[0].transcription), strict=True):
            one.aligned = aligned
    return [one.alignment for one in sets]


def fill_sets(wordlist: Wordlist) -> dict[str, FilledSet]:
    """Every set by its id, with the wordlist's judgments and proposals."""
    forms = {form.id: form for form in wordlist.forms}
    sets = {one.id: FilledSet(one, wordlist.transcription) for one in wordlist.sets}
    for judgments, is_judged in ((wordlist.judgments, True), (wordlist.proposals, False)):
        for judgment in judgments:
            form, home = forms[judgment.form], sets[judgment.cognate_set]
            segments = form.segments or segment(form.text, wordlist.transcription)
            if judgment.span:
                segments = tuple(segments[place] for place in judgment.span if place < len(segments))
            home.members.append(Member(form, judgment, home, segments, is_judged))
    return sets


def members_by_form(sets: Iterable[FilledSet]) -> dict[str, list[Member]]:
    """For each word that has a set: its whole-word members or, where it has none, its morphemes in order."""
    found = defaultdict(list)
    for one in sets:
        for member in one.members:
            found[member.form.id].append(member)
    for form, members in found.items():
        if len(members) > 1:
            whole = [member for member in members if not member.judgment.span]
            found[form] = whole or sorted(members, key=lambda member: member.judgment.span)
    return dict(found)


def shared_cognates(
    members: dict[str, list[Member]], languages: list[str]
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """For each pair of languages: the concepts in which they share a set, and those in which both have a word in one.

    Loans count as missing. Compounds that share a morpheme count as shared.
    """
    places = {language: place for place, language in enumerate(languages)}
    by_concept: dict[str, dict[FilledSet, list[int]]] = defaultdict(lambda: defaultdict(list))
    for own in members.values():
        for member in own:
            if not member.form.loan:
                by_concept[member.form.concept][member.home].append(places[member.form.language])
    shared, compared = np.zeros((2, len(languages), len(languages)), np.int32)
    for sets in by_concept.values():
        sharing = np.zeros(shared.shape, np.bool_)
        for having in sets.values():
            if len(having) == 1:
                sharing[having[0], having[0]] = True
            else:
                rows = np.array(having)
                sharing[rows[:, None], rows] = True
        shared += sharing
        compared += sharing.diagonal()[:, None] & sharing.diagonal()
    return shared, compared
