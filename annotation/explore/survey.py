"""A whole layer in memory, kept for as long as nothing in it changes, with what the views work out from it."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from django.db.models import Sum
from numpy.typing import NDArray

from annotation.access.scope import Scope
from annotation.detection.runs import current_detection, latest_run
from annotation.explore.sets import hidden_sets
from annotation.review.queue import proposes_morphemes, sheets_of
from annotation.wordlists.models import Layer
from annotation.wordlists.steady import steady_reading
from annotation.wordlists.store import load_wordlist
from engine.cognates.members import FilledSet, Member, fill_sets, members_by_form, shared_cognates
from engine.cognates.proposals import with_proposals
from engine.cognates.result import Detection
from engine.wordlist import Form, Judgment, Wordlist

if TYPE_CHECKING:
    from engine.cognates.patterns import Pattern

LAYERS_KEPT = 3  # by each process of the server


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
        self._patterns: dict[tuple[frozenset[str], bool], list[Pattern]] = {}

    @cached_property
    def sets(self) -> dict[str, FilledSet]:
        return fill_sets(self.wordlist)

    @cached_property
    def members(self) -> dict[str, list[Member]]:
        return members_by_form(self.sets.values())

    @cached_property
    def shared(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        return shared_cognates(self.members, [language.id for language in self.wordlist.languages])

    def has_patterns(self, languages: frozenset[str], guessed: bool) -> bool:
        return (languages, guessed) in self._patterns

    def patterns(self, languages: frozenset[str], guessed: bool) -> "list[Pattern]":
        from engine.cognates.patterns import correspondence_patterns

        if not self.has_patterns(languages, guessed):
            self._patterns[languages, guessed] = correspondence_patterns(self.sets.values(), languages, guessed=guessed)
        return self._patterns[languages, guessed]


@dataclass(slots=True)
class ConceptRows:
    sheet_version: int  # it rises with any edit to the concept's words or judgments
    forms: list[Form] = field(default_factory=list)
    judgments: list[Judgment] = field(default_factory=list)


class Survey:
    """It speaks in the engine's identifiers, and has the primary key of each for links."""

    def __init__(self, layer: Layer, earlier: "Survey | None" = None, hidden: Collection[int] = ()) -> None:
        """What has not changed since an earlier survey of the layer is taken from that."""
        self._layer, self._hidden = layer, hidden
        with steady_reading():
            self.proposals_state = _proposals_state(layer)
            wordlist = self._load(earlier)
            self.revision = layer.dataset.revision
            self.language_pks = dict(layer.dataset.languages.values_list("identifier", "pk"))
            self.set_pks = dict(layer.sets.values_list("identifier", "pk"))
            self._run = latest_run(layer, morphemes=proposes_morphemes(layer)) if layer.with_proposals else None
        if earlier and earlier.proposals_state == self.proposals_state and "detection" in vars(earlier):
            self.detection = earlier.detection
        self._judged = {judgment.form for judgment in wordlist.judgments}
        is_complete = len(self._judged) == len(wordlist.forms) and not (self._run and self._run.settings.morphemes)
        self.wordlist = wordlist if is_complete or not self.detection else with_proposals(wordlist, self.detection)
        self.languages = {language.id: language for language in wordlist.languages}
        self.concepts = {concept.id: concept for concept in wordlist.concepts}
        self.everything = Comparison(self.wordlist)
        self.judged_only = Comparison(wordlist) if self.wordlist.proposals else self.everything

    @cached_property
    def detection(self) -> Detection | None:
        """For words or for morphemes, whichever was asked for last."""
        return current_detection(self._layer, morphemes=self._run.settings.morphemes) if self._run else None

    @cached_property
    def basis(self) -> Basis:
        proposed = {proposal.form for proposal in self.wordlist.proposals} - self._judged
        return Basis(len(self._judged), len(proposed), len(self.wordlist.forms) - len(self._judged) - len(proposed))

    def _load(self, earlier: "Survey | None") -> Wordlist:
        """The concepts that have a sheet: in a blind layer, only its round's."""
        sheets = list(
            sheets_of(self._layer)
            .exclude(concept__in=self._hidden)
            .values_list("concept__identifier", "concept_id", "version")
        )
        self.concept_pks = {name: pk for name, pk, _ in sheets}
        known = earlier._rows if earlier else {}
        self._rows: dict[str, ConceptRows] = {}
        changed = []
        for name, pk, version in sheets:
            if name in known and known[name].sheet_version == version:
                self._rows[name] = known[name]
            else:
                self._rows[name] = ConceptRows(version)
                changed.append(pk)

        wordlist = load_wordlist(self._layer, whole=False, of_concepts=changed)
        loaded = self._layer.dataset.forms.filter(concept__in=changed).values_list("identifier", "pk")
        self.form_pks: dict[str, int] = (earlier.form_pks if earlier else {}) | dict(loaded)
        owners = {form.id: self._rows[form.concept] for form in wordlist.forms}
        for form in wordlist.forms:
            owners[form.id].forms.append(form)
        for judgment in wordlist.judgments:
            owners[judgment.form].judgments.append(judgment)

        wordlist.concepts = [concept for concept in wordlist.concepts if concept.id in self._rows]
        in_order = [self._rows[concept.id] for concept in wordlist.concepts]
        wordlist.forms = [form for rows in in_order for form in rows.forms]
        wordlist.judgments = [judgment for rows in in_order for judgment in rows.judgments]
        unseen = set(hidden_sets(self._layer, self._hidden).values_list("identifier", flat=True))
        wordlist.sets = [one for one in wordlist.sets if one.id not in unseen]
        return wordlist


@dataclass(slots=True)
class _Shelf:
    survey: Survey | None = None


def survey_of(scope: Scope) -> Survey:
    shelf = _shelf(scope.layer.pk, scope.dataset.history_key, scope.hidden)
    survey = shelf.survey
    if not survey or (survey.revision, survey.proposals_state) != (
        scope.dataset.revision,
        _proposals_state(scope.layer),
    ):
        survey = shelf.survey = Survey(scope.layer, survey, scope.hidden)
    return survey


@lru_cache(maxsize=LAYERS_KEPT)
def _shelf(layer_id: int, history_key: Hashable, hidden: frozenset[int]) -> _Shelf:
    return _Shelf()


def _proposals_state(layer: Layer) -> tuple[int | None, ...]:
    return tuple(sheets_of(layer).aggregate(Sum("proposal"), Sum("morpheme_proposal")).values())
