"""Adding, correcting and removing languages, concepts and words. GET draws the dialog, and POST makes the edit."""

from collections.abc import Callable, Iterable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from django_htmx.http import retarget

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.history.dialogs import Dialog
from annotation.history.in_place import edit_in_place
from annotation.query import number_in
from annotation.wordlists import concepts, languages, words
from annotation.wordlists.citations import citation_keys
from annotation.wordlists.forms import ConceptForm, LanguageForm, NewWordForm, WordForm
from annotation.wordlists.models import Concept, Language
from annotation.wordlists.words import MAX_TYPED_LENGTH, typed


def show_dialog(
    request: HttpRequest, title: str, form: Dialog, choices: Iterable[str] = (), **context: Any
) -> HttpResponse:
    return render(request, "explore/_dialog.html", {"title": title, "form": form, "choices": choices} | context)


def run_dialog(
    request: HttpRequest,
    scope: Scope,
    title: str,
    form: Dialog,
    save: Callable[[], object],
    remove: Callable[[], object] | None = None,
    after_removal: str = "",
    **context: Any,
) -> HttpResponse:
    """A conflict draws it again, with what was typed."""
    if request.method != "POST":
        return show_dialog(request, title, form, **context)
    try:
        if remove and "remove" in request.POST:
            form.refuse_any_change()
            return edit_in_place(request, scope, remove, after_removal)
        return edit_in_place(request, scope, save)
    except Conflict as conflict:
        return in_dialog(show_dialog(request, title, form.again(), refusal=f"Not saved. {conflict}", **context))


def in_dialog(refusal: HttpResponse) -> HttpResponse:
    refusal.status_code = 409
    return retarget(refusal, "#dialog")


@member(Role.ANNOTATOR)
def add_language(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = LanguageForm(request.POST or None)
    return run_dialog(
        request,
        scope,
        "Add a language",
        form,
        lambda: languages.add_language(scope, **form.values()),
        choices=groups_of(scope),
    )


@member(Role.ANNOTATOR)
def edit_language(request: HttpRequest, scope: Scope, language_id: int) -> HttpResponse:
    language = get_object_or_404(scope.dataset.languages, pk=language_id)
    form = LanguageForm(request.POST or None, initial=vars(language))
    return run_dialog(
        request,
        scope,
        language.name,
        form,
        lambda: languages.correct_language(scope, language_id, language.version, **form.touched()),
        lambda: languages.remove_language(scope, language_id, language.version),
        scope.url("languages"),
        choices=groups_of(scope),
        removal=_removal(language),
    )


@member(Role.ANNOTATOR)
def add_concept(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = ConceptForm(request.POST or None)
    return run_dialog(request, scope, "Add a concept", form, lambda: concepts.add_concept(scope, **form.values()))


@member(Role.ANNOTATOR)
def edit_concept(request: HttpRequest, scope: Scope, concept_id: int) -> HttpResponse:
    concept = get_object_or_404(scope.dataset.concepts, pk=concept_id)
    form = ConceptForm(request.POST or None, initial=vars(concept))
    return run_dialog(
        request,
        scope,
        f"‘{concept.name}’",
        form,
        lambda: concepts.correct_concept(scope, concept_id, concept.version, **form.touched()),
        lambda: concepts.remove_concept(scope, concept_id, concept.version),
        removal=_removal(concept),
    )


@member(Role.ANNOTATOR)
def add_word(request: HttpRequest, scope: Scope, language_id: int, concept_id: int) -> HttpResponse:
    language = get_object_or_404(scope.dataset.languages, pk=language_id)
    concept = get_object_or_404(scope.dataset.concepts, pk=concept_id)
    form = NewWordForm(request.POST or None)
    return run_dialog(
        request,
        scope,
        f"Add a word for {language.name} ‘{concept.name}’",
        form,
        lambda: words.add_form(scope, language_id, concept_id, **form.values()),
        preview=scope.url("word-segments", language=language_id),
    )


@member(Role.ANNOTATOR)
def edit_word(request: HttpRequest, scope: Scope, form_id: int) -> HttpResponse:
    word = get_object_or_404(scope.dataset.forms, pk=form_id)
    form = WordForm(request.POST or None, initial=vars(word))
    return run_dialog(
        request,
        scope,
        f"{word.language.name} ‘{word.concept.name}’",
        form,
        lambda: words.correct_form(scope, form_id, word.version, **form.touched()),
        lambda: words.remove_form(scope, form_id, word.version),
        choices=citation_keys(scope.dataset),
        removal="Remove the word",
        history=scope.url("history-word", form_id),
        preview=scope.url("word-segments", word=form_id),
    )


@member(Role.ANNOTATOR)
@require_safe
def preview_segments(request: HttpRequest, scope: Scope) -> HttpResponse:
    """The segments that saving would give a `word`, or a new one in a `language`."""
    text, given = typed(request.GET.get("text", ""))[:MAX_TYPED_LENGTH], typed(request.GET.get("segments", "")).split()
    context: dict[str, object] = {}
    if word := scope.dataset.forms.filter(pk=number_in(request.GET, "word") or 0).first():
        segments = words.corrected_segments(word, text, given)
        context = {"kept": word.segments} if segments is None else {"segments": segments}
    elif language := scope.dataset.languages.filter(pk=number_in(request.GET, "language") or 0).first():
        context = {"segments": given or language.segment(text)}
    return render(request, "explore/_segments.html", context)


def groups_of(scope: Scope) -> list[str]:
    return sorted(set(scope.dataset.languages.exclude(group="").values_list("group", flat=True)))


def _removal(owner: Language | Concept) -> str:
    count = owner.forms.count()
    return f"Remove, with its {count} word{'s' * (count != 1)}" if count else "Remove"
