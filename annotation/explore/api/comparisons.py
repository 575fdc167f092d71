"""Views beyond one concept: search, correspondences, shared cognates and checks."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from django.http import Http404
from rest_framework import serializers

from annotation.access.models import Role
from annotation.api.fields import Id, Input, Output
from annotation.api.paging import Lazily
from annotation.api.routes import Call, Routes
from annotation.explore.findings import CHECKS
from annotation.explore.outlook import Outlook
from annotation.explore.search import MAX_QUERY_LENGTH, By, Query, find_words
from annotation.explore.survey import Survey
from annotation.wordlists.api.words import FormSerializer
from engine.errors import InputError

if TYPE_CHECKING:
    from engine.cognates.patterns import Pattern

routes = Routes("Explore")


class Search(Input):
    q = serializers.CharField(source="text", max_length=MAX_QUERY_LENGTH, help_text="`#` marks the edge of a word.")
    by = serializers.ChoiceField(By.values, default=By.SPELLING.value)
    language = Id(required=False, source="language_id")


class SetsCounted(Input):
    sets = serializers.ChoiceField(["all", "judged"], default="all", help_text="`all` counts proposed sets too.")


class SoundsCounted(SetsCounted):
    sounds = serializers.ChoiceField(
        ["known", "all"], default="known", help_text="`all` counts those guessed from a spelling too."
    )


class TwoLanguages(SoundsCounted):
    left = Id()
    right = Id()


class LanguageGroup(SoundsCounted):
    group = serializers.CharField(required=False, help_text="By default, all languages.")


class SiteSerializer(Output):
    set = serializers.IntegerField(allow_null=True, help_text="Null if it is only proposed.")
    column = serializers.IntegerField(help_text="Of the set's alignment.")
    forms = serializers.ListField(child=serializers.IntegerField())


class PatternSerializer(Output):
    sounds = serializers.DictField(child=serializers.CharField(), help_text="By the id of each language.")
    sites = SiteSerializer(many=True)


class SharedCognates(Output):
    languages = serializers.ListField(child=serializers.IntegerField(), help_text="The rows and columns.")
    shared = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()), help_text="Concepts in which two share a set."
    )
    compared = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()), help_text="Concepts in which both have a set."
    )


class CheckSerializer(Output):
    name = serializers.CharField()
    title = serializers.CharField()
    explanation = serializers.CharField()
    findings = serializers.IntegerField()


class FoundWord(Output):
    form = serializers.IntegerField(source="pk")
    language = serializers.CharField()
    concept = serializers.CharField()
    text = serializers.CharField()
    part = serializers.CharField(help_text="The morpheme that is meant, if not the whole word.")


class FindingSerializer(Output):
    words = FoundWord(many=True)
    remark = serializers.CharField()
    others = FoundWord(many=True, help_text="The words that the remark ends with.")


@routes.get("search/", Role.VIEWER, query=Search, page=FormSerializer)
def search_forms(call: Call) -> Lazily:
    """By spelling, sound or gloss. In sounds, `V` is any vowel, `C` any consonant and `?` anything."""
    found = find_words(call.scope, Query(**call.query))
    return Lazily(found, lambda ids: map(call.scope.dataset.forms.in_bulk(ids).get, ids))


@routes.get("correspondences/", Role.VIEWER, query=TwoLanguages, page=PatternSerializer)
def list_correspondences(call: Call) -> Lazily:
    """The sound correspondences of two languages, the commonest first."""
    from engine.cognates.patterns import pair_correspondences

    outlook = Outlook(call.request, call.scope)
    left, right = (outlook.languages.get(call.query[side]) for side in ("left", "right"))
    if left is None or right is None or left is right:
        raise InputError("Give two different languages of this dataset.")
    found = pair_correspondences(outlook.comparison.sets.values(), left.id, right.id, guessed=outlook.guessed)
    return Lazily(found, partial(_describe_patterns, outlook.survey))


@routes.get("patterns/", Role.VIEWER, query=LanguageGroup, page=PatternSerializer)
def list_patterns(call: Call) -> Lazily:
    """Correspondence patterns across many languages, the commonest first."""
    outlook, group = Outlook(call.request, call.scope), call.query.get("group")
    languages = frozenset(one.id for one in outlook.languages.values() if group in (None, one.group))
    return Lazily(outlook.comparison.patterns(languages, outlook.guessed), partial(_describe_patterns, outlook.survey))


@routes.get("shared-cognates/", Role.VIEWER, query=SetsCounted, returns=SharedCognates)
def count_shared_cognates(call: Call) -> dict[str, Any]:
    """For each two languages. Loans count as missing."""
    outlook = Outlook(call.request, call.scope)
    shared, compared = outlook.comparison.shared
    languages = [outlook.survey.language_pks[name] for name in outlook.survey.languages]
    return {"languages": languages, "shared": shared.tolist(), "compared": compared.tolist()}


@routes.get("checks/", Role.VIEWER, query=SetsCounted, page=CheckSerializer)
def list_checks(call: Call) -> list[dict[str, Any]]:
    """The consistency checks and the second opinion, each with its number of findings."""
    outlook = Outlook(call.request, call.scope)
    return [
        {"name": name, "title": check.title, "explanation": check.explanation, "findings": len(check.find(outlook))}
        for name, check in CHECKS.items()
    ]


@routes.get(
    "checks/<str:check>/", Role.VIEWER, choices={"check": list(CHECKS)}, query=SetsCounted, page=FindingSerializer
)
def list_findings(call: Call, check: str) -> Lazily:
    if check not in CHECKS:
        raise Http404(f"There is no such check. Choose from {', '.join(CHECKS)}.")
    outlook = Outlook(call.request, call.scope)
    return Lazily(CHECKS[check].find(outlook), lambda found: [CHECKS[check].show(outlook, one) for one in found])


def _describe_patterns(survey: Survey, patterns: "Sequence[Pattern]") -> Iterator[dict[str, Any]]:
    for pattern in patterns:
        sites = [
            {
                "set": survey.set_pks.get(site.home.cognate_set.id),
                "column": site.column,
                "forms": [survey.form_pks[member.form.id] for member in site.members],
            }
            for site in pattern.sites
        ]
        yield {"sounds": {survey.language_pks[name]: sound for name, sound in pattern.sounds.items()}, "sites": sites}
