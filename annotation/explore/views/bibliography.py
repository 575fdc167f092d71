"""The page of the dataset's sources."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.explore.bibliography import add_sources, correct_source, sources_of
from annotation.explore.forms import SourceForm
from annotation.explore.search import fold, matching
from annotation.explore.views.dialogs import in_dialog, show_dialog
from annotation.history.in_place import redraw

SOURCES_A_PAGE = 50


@member()
def bibliography(request: HttpRequest, scope: Scope) -> HttpResponse:
    sources = sorted(sources_of(scope.dataset), key=lambda source: source.key.casefold())
    if query := request.GET.get("q", "").strip():
        texts = [source.bibtex for source in sources]
        sources = [sources[place] for place in matching(query, texts, [fold(text) for text in texts])]
    page = Paginator(sources, SOURCES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "explore/bibliography.html", {"paged": page, "query": query})


@member(Role.ANNOTATOR)
def add(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method != "POST":
        return show_dialog(request, "Add sources", SourceForm(), wide=True)
    keys = add_sources(scope, **SourceForm(request.POST).values())
    added = keys[0] if len(keys) == 1 else f"{len(keys)} sources"
    messages.success(request, f"Added {added}." if keys else "The bibliography has all of those already.")
    return redraw()


@member(Role.CURATOR)
def correct(request: HttpRequest, scope: Scope) -> HttpResponse:
    key = request.GET.get("key", "")
    source = next((source for source in sources_of(scope.dataset) if source.key == key), None)
    if source is None:
        raise Http404("There is no such source.")
    form = SourceForm(request.POST or None, initial={"bibtex": source.bibtex})
    if request.method != "POST":
        return show_dialog(request, key, form, wide=True)
    try:
        correct_source(scope, key, source.bibtex, form.touched().get("bibtex", source.bibtex))
    except Conflict as conflict:
        return in_dialog(show_dialog(request, key, form.again(), wide=True, refusal=f"Not saved. {conflict}"))
    messages.success(request, f"Corrected {key}.")
    return redraw()
