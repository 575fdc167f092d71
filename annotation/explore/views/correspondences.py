"""Sound correspondences: of two languages, as patterns across many, and the words behind each."""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.explore.outlook import Outlook
from annotation.explore.search import is_typed_as
from annotation.explore.views.dialogs import groups_of
from annotation.query import number_in
from annotation.tags import sound_cells
from engine.cognates.members import Member
from engine.sounds.classes import DOLGOPOLSKY_CLASSES, sound_kind
from engine.wordlist import GAP, Language, Transcription

if TYPE_CHECKING:
    from engine.cognates.patterns import Pattern, Site

KINDS = {"": "All sounds", "consonants": "Consonants", "vowels": "Vowels", "tones": "Tones"}
PATTERNS_A_PAGE = 40
WORDS_A_PAGE = 300
ALIGNED_AT_ONCE = 1000  # words; a longer list gets its page first, and the patterns when they are ready


@member()
def pair(request: HttpRequest, scope: Scope) -> HttpResponse:
    """With `a` and `b`, the sounds of one correspondence, it shows that one's words too."""
    from engine.cognates.patterns import pair_correspondences

    outlook = Outlook(request, scope)
    context: dict[str, Any] = outlook.context
    if len(outlook.languages) > 1:
        left_id, right_id = _chosen_pair(request, outlook)
        left, right = outlook.languages[left_id], outlook.languages[right_id]
        found = pair_correspondences(outlook.comparison.sets.values(), left.id, right.id, guessed=outlook.guessed)
        wanted = {left.id: request.GET.get("a"), right.id: request.GET.get("b")}
        chosen = next((one for one in found if one.sounds == wanted), None) or _most_telling(found, scope)
        context |= {
            "languages": sorted((one.name, pk) for pk, one in outlook.languages.items()),
            "guessed": outlook.guessed_words({left.id, right.id}),
            "left_id": left_id,
            "right_id": right_id,
            "left": left,
            "right": right,
            "rows": _by_left_sound(found, left, right, scope.dataset.alphabet),
            "sets": len({site.home for one in found for site in one.sites}),
            "chosen": chosen,
            "chosen_sounds": chosen and [chosen.sounds[left.id], chosen.sounds[right.id]],
            "sites": chosen and [_site(outlook, site, site.members) for site in chosen.sites],
        }
    return render(request, "explore/pair.html", context)


@member()
def patterns(request: HttpRequest, scope: Scope) -> HttpResponse:
    outlook = Outlook(request, scope)
    languages, names = _languages_of_group(request, outlook)
    kind, sound = request.GET.get("kind", ""), request.GET.get("sound", "").strip()
    context = outlook.context | {"groups": groups_of(scope), "kinds": KINDS, "kind": kind, "sound": sound}
    context |= {"group": request.GET.get("group", ""), "languages": languages, "guessed": outlook.guessed_words(names)}
    is_quick = (
        outlook.comparison.has_patterns(names, outlook.guessed) or len(outlook.survey.wordlist.forms) <= ALIGNED_AT_ONCE
    )
    if not is_quick and "HX-Request" not in request.headers:
        return render(request, "explore/patterns.html", context | {"waiting": True})
    found = [
        one
        for one in outlook.comparison.patterns(names, outlook.guessed)
        if (not sound or any(is_typed_as(sound, reflex) for reflex in set(one.sounds.values())))
        and (not kind or kind == _kind_of(one.commonest_sound, scope.dataset.alphabet))
    ]
    page = Paginator(found, PATTERNS_A_PAGE).get_page(request.GET.get("page"))
    rows = [(one, one.sites[0], _pattern_cells(one, languages, scope.dataset.alphabet)) for one in page]
    return render(request, "explore/patterns.html", context | {"paged": page, "rows": rows})


@member()
def pattern(request: HttpRequest, scope: Scope) -> HttpResponse:
    """The words of the pattern that holds a certain column of a certain set."""
    outlook = Outlook(request, scope)
    languages, names = _languages_of_group(request, outlook)
    home, column = outlook.comparison.sets.get(request.GET.get("set", "")), number_in(request.GET, "column")
    candidates = outlook.comparison.patterns(names, outlook.guessed)
    found = next((one for one in candidates if any(s.home is home and s.column == column for s in one.sites)), None)
    if found is None:
        messages.info(request, "The sets have changed, and that pattern with them.")
        return redirect(scope.url("patterns"))
    sites_a_page = max(1, WORDS_A_PAGE * len(found.sites) // sum(len(site.members) for site in found.sites))
    page = Paginator(found.sites, sites_a_page).get_page(request.GET.get("page"))
    reflexes = defaultdict(list)
    for language in languages:
        if language.id in found.sounds:
            reflexes[found.sounds[language.id]].append(language.name)
    context = {
        "pattern": found,
        "reflexes": sorted(reflexes.items(), key=lambda item: -len(item[1])),
        "paged": page,
        "sites": [_site(outlook, site, outlook.in_order(site.members)) for site in page],
    }
    return render(request, "explore/pattern.html", context | outlook.context)


def _chosen_pair(request: HttpRequest, outlook: Outlook) -> tuple[int, int]:
    """Where the second language is not given, the one that shares most with the first."""
    left, right = number_in(request.GET, "left") or 0, number_in(request.GET, "right") or 0
    if left not in outlook.languages:
        left = next(iter(outlook.languages))
    if right == left or right not in outlook.languages:
        pks = [outlook.survey.language_pks[name] for name in outlook.survey.languages]
        shared = outlook.comparison.shared[0][pks.index(left)]
        right = next(pks[place] for place in np.argsort(-shared, kind="stable") if pks[place] != left)
    return left, right


def _most_telling(found: "list[Pattern]", scope: Scope) -> "Pattern | None":
    """To open the page with: the commonest correspondence of two different consonants, or else the commonest."""
    for one in found:
        kinds = [_kind_of(sound, scope.dataset.alphabet) for sound in set(one.sounds.values())]
        if kinds == ["consonants", "consonants"] and len(one.sites) > 1:
            return one
    return found[0] if found else None


def _by_left_sound(
    found: "list[Pattern]", left: Language, right: Language, transcription: Transcription
) -> list[tuple[str, list[dict[str, Any]]]]:
    totals: Counter[str] = Counter()
    for one in found:
        totals[one.sounds[left.id]] += len(one.sites)
    rows = defaultdict(list)
    for one in found:
        sound = one.sounds[left.id]
        share = round(100 * len(one.sites) / totals[sound])
        rows[sound].append({"pattern": one, "sound": one.sounds[right.id], "count": len(one.sites), "share": share})

    def place(sound: str) -> tuple[int, int]:
        return DOLGOPOLSKY_CLASSES.index(sound_kind(sound, transcription)), -totals[sound]

    return [(sound, rows[sound]) for sound in sorted(rows, key=place)]


def _site(outlook: Outlook, site: "Site", members: list[Member]) -> dict[str, Any]:
    """The words in the set's alignment, without the columns in which none of them has a sound."""
    alignment = site.home.alignment
    aligned = dict(zip(site.home.members, alignment.rows, strict=True))
    columns = [c for c in range(len(alignment.rows[0])) if any(aligned[one][c] != GAP for one in members)]
    ignored = [place for place, column in enumerate(columns) if column in alignment.ignored]
    alphabet = outlook.scope.dataset.alphabet
    return {
        "set": outlook.set(site.home),
        "concepts": list(dict.fromkeys(outlook.survey.concepts[one.form.concept].name for one in members)),
        "column": columns.index(site.column),
        "words": [
            (outlook.word(one.form), sound_cells([aligned[one][c] for c in columns], alphabet, ignored))
            for one in members
        ],
    }


def _languages_of_group(request: HttpRequest, outlook: Outlook) -> tuple[list[Language], frozenset[str]]:
    group = request.GET.get("group", "")
    languages = [one for one in outlook.languages.values() if group in ("", one.group)]
    return languages, frozenset(one.id for one in languages)


def _kind_of(sound: str, transcription: Transcription) -> str:
    kind = sound_kind(sound, transcription)
    return {"V": "vowels", "1": "tones"}.get(kind, "consonants" if kind.isalpha() else "")


def _pattern_cells(found: "Pattern", languages: list[Language], transcription: Transcription) -> SafeString:
    cells = {s: format_html("<td>{}</td>", sound_cells([s], transcription)) for s in set(found.sounds.values())}
    return mark_safe("".join(cells.get(found.sounds.get(language.id, ""), "<td></td>") for language in languages))
