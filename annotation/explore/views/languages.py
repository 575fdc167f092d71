"""The list of languages, one language, and the cognates that they share."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.explore.outlook import Outlook
from annotation.explore.search import query_for, sound_key
from annotation.explore.views.dialogs import groups_of
from annotation.history.in_place import edit_in_place
from annotation.query import number_in
from annotation.wordlists.languages import arrange_languages
from annotation.wordlists.ordering import language_order
from engine.errors import InputError
from engine.sounds.classes import DOLGOPOLSKY_CLASSES, sound_kind
from engine.wordlist import BOUNDARIES, Form, Language

CONCEPTS_A_PAGE = 250
RELATIVES_SHOWN = 8


@member()
def languages(request: HttpRequest, scope: Scope) -> HttpResponse:
    rows = {row.pk: row for row in scope.dataset.languages.defer("extra")}
    counts = scope.dataset.forms.values("language_id").annotate(
        words=Count("pk"), concepts=Count("concept_id", distinct=True)
    )
    by_language = {row["language_id"]: row for row in counts}
    context = {
        "rows": [(rows[pk], by_language.get(pk)) for pk in language_order(scope.dataset) if pk in rows],
        "concepts": scope.dataset.concepts.count(),
        "groups": groups_of(scope),
        "ordered_by_hand": any(row.rank is not None for row in rows.values()),
    }
    return render(request, "explore/languages.html", context)


@member(Role.ANNOTATOR)
@require_POST
def arrange(request: HttpRequest, scope: Scope) -> HttpResponse:
    given = request.POST
    try:
        order = [int(value) for value in given.getlist("language")]
        groups = dict(zip(order, given.getlist("group"), strict=True))
    except ValueError as error:
        raise InputError("The list of languages is damaged. Reload the page.") from error
    if any("\0" in group for group in groups.values()):
        raise InputError("A group’s name may not hold null characters.")
    wanted = None if "automatic" in given else order
    revision = number_in(given, "revision")
    return edit_in_place(request, scope, lambda: arrange_languages(scope, wanted, groups, revision=revision))


@member()
def language(request: HttpRequest, scope: Scope, language_id: int) -> HttpResponse:
    outlook = Outlook(request, scope)
    if language_id not in outlook.languages:
        raise Http404("There is no such language.")
    survey, shown = outlook.survey, outlook.languages[language_id]
    forms = [form for form in survey.wordlist.forms if form.language == shown.id]
    by_concept = defaultdict(list)
    for form in forms:
        by_concept[form.concept].append(form)
    page = Paginator(survey.wordlist.concepts, CONCEPTS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "language": shown,
        "language_id": language_id,
        "words": len(forms),
        "covered": len(by_concept),
        "paged": page,
        "rows": [
            (concept.name, survey.concept_pks[concept.id], [_word(outlook, form) for form in by_concept[concept.id]])
            for concept in page
        ],
        "relatives": _relatives(outlook, shown),
        "inventory": _inventory(forms, scope),
        "spelt": outlook.guessed_words({shown.id}),
    }
    return render(request, "explore/language.html", context | outlook.context)


@member()
def shared_cognates(request: HttpRequest, scope: Scope) -> HttpResponse:
    outlook = Outlook(request, scope)
    group = request.GET.get("group", "")
    shown = {pk: one for pk, one in outlook.languages.items() if group in ("", one.group)}
    places = {name: place for place, name in enumerate(outlook.survey.languages)}
    order = np.array([places[one.id] for one in shown.values()], np.intp)
    shared, compared = (counts[np.ix_(order, order)] for counts in outlook.comparison.shared)
    data = {
        "languages": [{"id": pk, "name": one.name, "group": one.group} for pk, one in shown.items()],
        "shared": shared.tolist(),
        "compared": compared.tolist(),
    }
    context = {"data": data, "any": np.triu(compared, 1).any(), "groups": groups_of(scope), "group": group}
    return render(request, "explore/shared.html", context | outlook.context)


def _word(outlook: Outlook, form: Form) -> dict[str, Any]:
    members = outlook.comparison.members.get(form.id, [])
    return {
        "link": outlook.word(form),
        "form": form,
        "sets": [(outlook.set_of(one), len(one.home.languages) - 1, one.judgment.doubt) for one in members],
    }


def _relatives(outlook: Outlook, shown: Language) -> list[dict[str, Any]]:
    names = list(outlook.survey.languages)
    shared, compared = (counts[names.index(shown.id)].tolist() for counts in outlook.comparison.shared)
    survey = outlook.survey
    found = [
        {"pk": survey.language_pks[name], "name": survey.languages[name].name, "share": common / out_of}
        for name, common, out_of in zip(names, shared, compared, strict=True)
        if common and name != shown.id
    ]
    return sorted(found, key=lambda one: -one["share"])[:RELATIVES_SHOWN]


def _inventory(forms: list[Form], scope: Scope) -> list[tuple[str, str, int]]:
    """Each sound, the search for it, and how many words that finds: consonants, then vowels, then the rest."""
    from engine.cognates.evidence import plain_sound

    counts = Counter(key for form in forms for key in set(map(sound_key, form.segments)) - BOUNDARIES)
    sounds = {sound_key(sound): plain_sound(sound) for form in forms for sound in form.segments}
    kinds = {key: DOLGOPOLSKY_CLASSES.index(sound_kind(sounds[key], scope.dataset.alphabet)) for key in counts}
    in_order = sorted(counts, key=lambda key: (kinds[key], -counts[key], key))
    return [(sounds[key], query_for(sounds[key]), counts[key]) for key in in_order]
