"""The report of unknown sounds, and the editor for a language's orthography profile."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.exchange.exports import Export
from annotation.exchange.orthography import effects_of, profile_of, save_profile, unknown_sounds_of
from annotation.query import number_in
from annotation.wordlists.models import Language
from annotation.wordlists.words import typed
from engine.errors import InputError
from engine.formats import FORMATS, limits
from engine.formats.profile_files import parse_rules, read_profile, write_profile
from engine.sounds.profiles import Profile, likely_digraphs

SOUNDS_SHOWN = 200
WORDS_A_SOUND = 12
WORDS_A_PAGE = 500
WORDS_PREVIEWED = 60
BLANK_RULES = 3


@member()
def report(request: HttpRequest, scope: Scope) -> HttpResponse:
    """With `?sound=`, every word of one sound."""
    words = Count("forms", filter=Q(forms__removed=False))
    languages = {
        str(each.pk): each for each in scope.dataset.languages.annotate(words=words).order_by("position", "pk")
    }
    unknown = unknown_sounds_of(scope)
    affected = Counter({form.id: form.language for each in unknown for form in each.forms}.values())
    chosen = [each for each in unknown if each.sound == request.GET.get("sound")]
    page = Paginator(chosen[0].forms, WORDS_A_PAGE).get_page(request.GET.get("page")) if chosen else None
    context = {
        "total": len(unknown),
        "paged": page,
        "unknown": [
            (each, [(form, languages[form.language]) for form in page or each.forms[:WORDS_A_SOUND]])
            for each in chosen or unknown[:SOUNDS_SHOWN]
        ],
        "languages": [(language, affected[key]) for key, language in languages.items()],
    }
    return render(request, "exchange/sounds.html", context)


@member()
def profile_page(request: HttpRequest, scope: Scope, language_id: int) -> HttpResponse:
    language = get_object_or_404(scope.dataset.languages, pk=language_id)
    profile = profile_of(language)
    rules = _rules_in(request.POST) if "grapheme" in request.POST else _rules_of(profile)
    version = number_in(request.POST, "version")
    if file := request.FILES.getlist("file"):
        limits.check_size(file[0].size or 0, limits.PROFILE_BYTES, "The profile")
        profile = read_profile(file[0].read())
        rules = _rules_of(profile)
        messages.info(request, "The file’s rules are loaded below. Nothing changes until you save.")
    elif request.method == "POST":
        profile = parse_rules(rules)
    if "save" in request.POST:
        try:
            edit, _ = save_profile(scope, language.pk, profile, version, replace_own="replace_own" in request.POST)
            messages.success(request, f"{edit.summary}." if edit else "Nothing has changed.")
            return redirect(scope.url("profile", language.pk))
        except Conflict as error:
            messages.error(request, f"{error} Saving again replaces that with the rules below.")
            version = None
    context = {
        "rules": [rule[1:] for rule in rules] + [("", "")] * BLANK_RULES,
        "version": language.version if version is None else version,
    }
    return render(request, "exchange/profile.html", context | _preview(request, scope, language, profile))


@member()
@require_POST
def profile_preview(request: HttpRequest, scope: Scope, language_id: int) -> HttpResponse:
    language = get_object_or_404(scope.dataset.languages, pk=language_id)
    try:
        context = _preview(request, scope, language, parse_rules(_rules_in(request.POST)))
    except InputError as error:
        context = {"error": str(error)}
    return render(request, "exchange/_profile_preview.html", context)


@member()
def profile_file(request: HttpRequest, scope: Scope, language_id: int) -> HttpResponseBase:
    language = get_object_or_404(scope.dataset.languages, pk=language_id)
    name = slugify(f"{language.name} profile", allow_unicode=True) + ".tsv"
    return Export(name, FORMATS["tsv"].media_type, write_profile(profile_of(language))).response()


def _rules_of(profile: Profile) -> list[tuple[int, str, str]]:
    return [(number, rule.grapheme, " ".join(rule.sounds)) for number, rule in enumerate(profile.rules, 1)]


def _rules_in(form: QueryDict) -> list[tuple[int, str, str]]:
    """A rule whose grapheme was cleared is gone."""
    pairs = zip(map(typed, form.getlist("grapheme")), map(typed, form.getlist("sounds")), strict=False)
    return [(number, grapheme, sounds) for number, (grapheme, sounds) in enumerate(pairs, 1) if grapheme]


def _preview(request: HttpRequest, scope: Scope, language: Language, profile: Profile) -> dict[str, Any]:
    """The words that would change come first, and of those the ones that would lose an alignment."""
    effects = effects_of(scope, language, profile)
    replace_own = "replace_own" in request.POST
    rows = [(effect, effect.differs and (replace_own or not effect.is_own)) for effect in effects]
    uncovered = Counter(sound for effect in effects for sound in profile.uncovered(effect.form.text))
    return {
        "language": language,
        "replace_own": replace_own,
        "total": len(effects),
        "changing": sum(changes for _, changes in rows),
        "unaligned": sum(effect.unaligned for effect, changes in rows if changes),
        "own": sum(effect.is_own and effect.differs for effect in effects),
        "uncovered": [sound for sound, _ in uncovered.most_common(40)],
        "digraphs": likely_digraphs((effect.form.text for effect in effects), profile)[:20],
        "effects": sorted(rows, key=lambda row: (not row[1], not row[0].unaligned, not row[0].differs))[
            :WORDS_PREVIEWED
        ],
    }
