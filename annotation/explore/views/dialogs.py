"""Adding, correcting and removing languages, concepts and words. GET draws the dialog, and POST makes the edit."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.explore.forms import ConceptForm, LanguageForm, NewWordForm, WordForm
from annotation.history.in_place import edit_in_place, posted
from annotation.query import number_in
from annotation.wordlists import concepts, languages, words
from annotation.wordlists.citations import citation_keys
from annotation.wordlists.models import Concept, Language


def show_dialog(
    request: HttpRequest, title: str, form: forms.Form, suggestions: Iterable[str] = (), **context: Any
) -> HttpResponse:
    return render(request, "explore/_dialog.html", {"title": title, "form": form, "suggestions": suggestions} | context)


@member(Role.ANNOTATOR)
def add_language(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method != "POST":
        return show_dialog(request, "Add a language", LanguageForm(), groups_of(scope))
    given = posted(LanguageForm(request.POST))
    return edit_in_place(
        request, scope, lambda: languages.add_language(scope, given["name"], given["glottocode"], given["group"])
    )


@member(Role.ANNOTATOR)
def edit_language(request: HttpRequest, scope: Scope, language_id: int) -> HttpResponse:
    if request.method != "POST":
        language = get_object_or_404(scope.dataset.languages, pk=language_id)
        form = LanguageForm(initial=vars(language))
        return show_dialog(request, language.name, form, groups_of(scope), removal=_removal(language))
    if "remove" in request.POST:
        version = number_in(request.POST, "version")
        then = scope.url("languages")
        return edit_in_place(request, scope, lambda: languages.remove_language(scope, language_id, version), then)
    given = posted(LanguageForm(request.POST))
    return edit_in_place(request, scope, lambda: languages.correct_language(scope, language_id, **given))


@member(Role.ANNOTATOR)
def add_concept(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method != "POST":
        return show_dialog(request, "Add a concept", ConceptForm())
    given = posted(ConceptForm(request.POST))
    return edit_in_place(request, scope, lambda: concepts.add_concept(scope, given["name"], given["concepticon_id"]))


@member(Role.ANNOTATOR)
def edit_concept(request: HttpRequest, scope: Scope, concept_id: int) -> HttpResponse:
    if request.method != "POST":
        concept = get_object_or_404(scope.dataset.concepts, pk=concept_id)
        return show_dialog(request, f"‘{concept.name}’", ConceptForm(initial=vars(concept)), removal=_removal(concept))
    if "remove" in request.POST:
        version = number_in(request.POST, "version")
        return edit_in_place(request, scope, lambda: concepts.remove_concept(scope, concept_id, version))
    given = posted(ConceptForm(request.POST))
    return edit_in_place(request, scope, lambda: concepts.correct_concept(scope, concept_id, **given))


@member(Role.ANNOTATOR)
def add_word(request: HttpRequest, scope: Scope, language_id: int, concept_id: int) -> HttpResponse:
    if request.method != "POST":
        language = get_object_or_404(scope.dataset.languages, pk=language_id)
        concept = get_object_or_404(scope.dataset.concepts, pk=concept_id)
        return show_dialog(request, f"Add a word for {language.name} ‘{concept.name}’", NewWordForm())
    given = posted(NewWordForm(request.POST))
    text, segments, note = given["text"], given["segments"].split(), given["note"]
    return edit_in_place(request, scope, lambda: words.add_form(scope, language_id, concept_id, text, segments, note))


@member(Role.ANNOTATOR)
def edit_word(request: HttpRequest, scope: Scope, form_id: int) -> HttpResponse:
    if request.method != "POST":
        word = get_object_or_404(scope.dataset.forms, pk=form_id)
        return show_dialog(
            request,
            f"{word.language.name} ‘{word.concept.name}’",
            WordForm(initial=vars(word)),
            citation_keys(scope.dataset),
            removal="Remove the word",
            history=scope.url("history-word", form_id),
        )
    if "remove" in request.POST:
        version = number_in(request.POST, "version")
        return edit_in_place(request, scope, lambda: words.remove_form(scope, form_id, version))
    given = posted(WordForm(request.POST))
    given["segments"] = given["segments"].split()
    return edit_in_place(request, scope, lambda: words.correct_form(scope, form_id, **given))


def groups_of(scope: Scope) -> list[str]:
    return sorted(set(scope.dataset.languages.exclude(group="").values_list("group", flat=True)))


def _removal(owner: Language | Concept) -> str:
    count = owner.forms.count()
    return f"Remove, with its {count} word{'s' * (count != 1)}" if count else "Remove"
