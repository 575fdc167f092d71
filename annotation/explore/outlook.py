"""A survey as one request sees it: which sets it counts, in what order the languages come, and where links lead."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import HttpRequest

from annotation.access.scope import Scope
from annotation.explore.survey import survey_of
from annotation.wordlists.ordering import language_order
from engine.cognates.members import FilledSet, Member
from engine.wordlist import Form, Language


@dataclass(frozen=True, slots=True)
class SetLink:
    name: str
    proto_form: str
    url: str
    is_judged: bool


@dataclass(frozen=True, slots=True)
class WordLink:
    pk: int
    language: str
    text: str
    concept: str
    url: str  # the word on its concept's page
    part: str = ""  # the morpheme that is meant
    home: SetLink | None = None


class Outlook:
    def __init__(self, request: HttpRequest, scope: Scope) -> None:
        self.scope = scope
        self.survey = survey_of(scope)
        self.judged_only = request.GET.get("sets") == "judged"
        self.guessed = request.GET.get("sounds") == "all"  # sounds cut from a spelling count too
        self.comparison = self.survey.judged_only if self.judged_only else self.survey.everything

    @cached_property
    def languages(self) -> dict[int, Language]:
        """By primary key, in the order of branches."""
        known = {pk: self.survey.languages[name] for name, pk in self.survey.language_pks.items()}
        return {pk: known[pk] for pk in language_order(self.scope.dataset) if pk in known}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {language.id: place for place, language in enumerate(self.languages.values())}

    @property
    def context(self) -> dict[str, Any]:
        """For templates/explore/_basis.html, and for links that keep the choice of sets."""
        return {
            "basis": self.survey.basis,
            "sets_counted": "judged" if self.judged_only else None,
            "sounds_counted": "all" if self.guessed else None,
        }

    def guessed_words(self, languages: Collection[str]) -> int:
        return sum(form.guessed and form.language in languages for form in self.survey.wordlist.forms)

    def in_order(self, members: Iterable[Member]) -> list[Member]:
        return sorted(members, key=lambda member: self._places.get(member.form.language, 0))

    def word(self, form: Form, part: str = "", home: SetLink | None = None) -> WordLink:
        survey = self.survey
        language, concept = survey.languages[form.language].name, survey.concepts[form.concept].name
        return WordLink(survey.form_pks[form.id], language, form.text, concept, self._address(form), part, home)

    def member(self, member: Member) -> WordLink:
        is_part = bool(member.judgment.span) and member.segments != member.form.segments
        return self.word(member.form, "".join(member.segments) if is_part else "", self.set_of(member))

    def set_of(self, member: Member) -> SetLink:
        """A proposed place leads to the word on its concept's page, where it can be judged."""
        if member.is_judged:
            return self.set(member.home)
        return SetLink("proposed", member.home.cognate_set.proto_form, self._address(member.form), is_judged=False)

    def set(self, home: FilledSet) -> SetLink:
        stored = home.cognate_set
        if stored.id not in self.survey.set_pks:
            return self.set_of(home.members[0])
        url = self.scope.url("set", self.survey.set_pks[stored.id])
        return SetLink(f"set {stored.id}", stored.proto_form, url, is_judged=True)

    def _address(self, form: Form) -> str:
        return self.scope.url("concept", self.survey.concept_pks[form.concept], word=self.survey.form_pks[form.id])
