"""A whole layer in memory, kept for as long as nothing in it changes, with what the views work out from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from django.db.models import Max
from numpy.typing import NDArray

from annotation.access.scope import Scope
from annotation.detection.runs import current_detection, latest_run
from annotation.review.queue import sheets_of
from annotation.wordlists.models import Layer
from annotation.wordlists.steady import steady_reading
from annotation.wordlists.store import load_wordlist
from engine.cognates.members import FilledSet, Member, fill_sets, members_by_form, shared_cognates
from engine.cognates.proposals import with_proposals
from engine.cognates.result import Detection
from engine.wordlist import Wordlist

if TYPE_CHECKING:
    from engine.cognates.patterns import Pattern


@dataclass(frozen=True, slots=True)
class Basis:
    """How many words a view rests on, which each view says."""

    judged: int
    proposed: int
    unsorted: int


class Comparison:
    """The sets of a wordlist, and what follows from them."""

    def __init__(self, wordlist: Wordlist) -> None:
        self.wordlist = wordlist
        self.findings: dict[str, Sequence[Any]] = {}  # of each check that has been run
        self._patterns: dict[frozenset[str], list[Pattern]] = {}

    @cached_property
    def sets(self) -> dict[str, FilledSet]:
        return fill_sets(self.wordlist)

    @cached_property
    def members(self) -> dict[str, list[Member]]:
        return members_by_form(self.sets.values())

    @cached_property
    def shared(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        return shared_cognates(self.members, [language.id for language in self.wordlist.languages])

    def has_patterns(self, languages: frozenset[str]) -> bool:
        return languages in self._patterns

    def patterns(self, languages: frozenset[str]) -> "list[Pattern]":
        from engine.cognates.patterns import correspondence_patterns

        if languages not in self._patterns:
            self._patterns[languages] = correspondence_patterns(self.sets.values(), languages)
        return self._patterns[languages]


class Survey:
    """It speaks in the engine's identifiers, and has the primary key of each for links."""

    def __init__(self, layer: Layer) -> None:
        self._layer, dataset = layer, layer.dataset
        with steady_reading():
            wordlist = load_wordlist(layer, whole=False)
            self._run = latest_run(layer) if layer.with_proposals else None
            self.language_pks = dict(dataset.languages.values_list("identifier", "pk"))
            self.concept_pks = dict(sheets_of(layer).values_list("concept__identifier", "concept_id"))
            self.form_pks = dict(dataset.forms.values_list("identifier", "pk"))
            self.set_pks = dict(layer.sets.values_list("identifier", "pk"))
        if len(self.concept_pks) < len(wordlist.concepts):  # a blind layer has only its round's concepts
            wordlist.concepts = [concept for concept in wordlist.concepts if concept.id in self.concept_pks]
            wordlist.forms = [form for form in wordlist.forms if form.concept in self.concept_pks]
        self._judged = {judgment.form for judgment in wordlist.judgments}
        is_complete = len(self._judged) == len(wordlist.forms) and not (self._run and self._run.settings.morphemes)
        self.wordlist = wordlist if is_complete or not self.detection else with_proposals(wordlist, self.detection)
        self.languages = {language.id: language for language in wordlist.languages}
        self.concepts = {concept.id: concept for concept in wordlist.concepts}
        self.everything = Comparison(self.wordlist)
        self.judged_only = Comparison(replace(wordlist, proposals=[])) if self.wordlist.proposals else self.everything

    @cached_property
    def detection(self) -> Detection | None:
        """For words or for morphemes, whichever was proposed last."""
        return current_detection(self._layer, morphemes=self._run.settings.morphemes) if self._run else None

    @cached_property
    def basis(self) -> Basis:
        judged = self._judged
        proposed = {proposal.form for proposal in self.wordlist.proposals} - judged
        return Basis(len(judged), len(proposed), len(self.wordlist.forms) - len(judged) - len(proposed))


def survey_of(scope: Scope) -> Survey:
    dataset = scope.dataset
    newest = sheets_of(scope.layer).aggregate(Max("proposal"), Max("morpheme_proposal"))
    return _survey(scope.layer, (dataset.created, dataset.ready, dataset.revision, *newest.values()))


@lru_cache(maxsize=2)
def _survey(layer: Layer, state: tuple[object, ...]) -> Survey:
    """`state` is there for the cache: it differs whenever the survey would."""
    return Survey(layer)
