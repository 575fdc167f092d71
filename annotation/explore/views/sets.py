"""The list of sets, and the page of one."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.explore import sets as services
from annotation.explore.bibliography import sources_of
from annotation.explore.forms import LinkForm
from annotation.explore.outlook import Outlook
from annotation.explore.search import fold, matching
from annotation.explore.views.dialogs import in_dialog, run_dialog
from annotation.history.in_place import edit_in_place, posted
from annotation.history.subjects import find_subject
from annotation.history.timeline import entries_of, steps_of
from annotation.query import number_in
from annotation.review.alignments import align_rows
from annotation.review.board import Board, Row
from annotation.review.change import Seen
from annotation.review.forms import SetForm
from annotation.review.judging import join_set
from annotation.review.membership import living_heir
from annotation.review.models import CognateSet, Judgment, Loan, read_span
from annotation.review.queue import visible_sheets
from annotation.tags import sound_cells
from annotation.wordlists.citations import CITATION, citation_keys
from annotation.wordlists.ordering import language_order
from engine.cognates.members import FilledSet, Member

SETS_A_PAGE = 100
EXAMPLES = 5
EDITS_SHOWN = 5
FILTERS = {
    "": "All sets",
    "spanning": "Spanning concepts",
    "described": "With a proto-form or note",
    "empty": "Without words",
}


@member()
def set_list(request: HttpRequest, scope: Scope) -> HttpResponse:
    outlook = Outlook(request, scope)
    query, only = request.GET.get("q", "").strip(), request.GET.get("only", "")
    found = [home for home in outlook.comparison.sets.values() if _passes(home, only)]
    if query:
        texts = [_searched_text(outlook, home) for home in found]
        found = [found[place] for place in matching(query, texts, [fold(text) for text in texts])]
    named = fold(query).removeprefix("set ")
    found.sort(key=lambda home: (fold(home.cognate_set.id) != named, -len(home.languages)))
    page = Paginator(found, SETS_A_PAGE).get_page(request.GET.get("page"))
    rows = [
        {
            "link": outlook.set(home),
            "concepts": _concepts(outlook, home),
            "languages": len(home.languages),
            "examples": list(dict.fromkeys(_spelling(one) for one in home.members))[:EXAMPLES],
        }
        for home in page
    ]
    context = {"paged": page, "rows": rows, "query": query, "only": only, "filters": FILTERS}
    return render(request, "explore/sets.html", context | outlook.context)


@member()
def one_set(request: HttpRequest, scope: Scope, set_id: int) -> HttpResponse:
    found = living_heir(scope, set_id)
    if found.pk != set_id:
        messages.info(request, f"That set has been merged into set {found.identifier}.")
        return redirect(scope.url("set", found.pk))
    if found.removed:
        return redirect(scope.url("history-set", found.pk))
    if services.hidden_sets(scope.layer, scope.hidden).filter(pk=set_id).exists():
        scope.require_sight_of(min(scope.hidden))
    steps, absorbed = steps_of(scope, find_subject(scope, "set", set_id)), services.absorbed_by(found)
    context = {
        "set": found,
        "members": _members(scope, found),
        "citations": _citations(scope, found.sources),
        "absorbed": absorbed,
        "source_rows": [row for one in (found, *absorbed) for row in services.source_rows(scope.dataset, one)],
        "entries": entries_of(scope, steps[:EDITS_SHOWN], limit=0),
    }
    return render(request, "explore/set.html", context)


@member(Role.ANNOTATOR)
def describe(request: HttpRequest, scope: Scope, set_id: int) -> HttpResponse:
    found = get_object_or_404(scope.layer.sets, pk=set_id)
    form = SetForm(request.POST or None, initial=vars(found))
    return run_dialog(
        request,
        scope,
        f"Set {found.identifier}",
        form,
        lambda: services.describe_set(scope, set_id, found.version, **form.touched()),
        choices=citation_keys(scope.dataset),
    )


@member(Role.ANNOTATOR)
def link(request: HttpRequest, scope: Scope, set_id: int) -> HttpResponse:
    """Take a judged or proposed set of another concept into this one."""
    if request.method != "POST":
        return _link_dialog(request, scope, set_id, number_in(request.GET, "concept"))
    given = posted(LinkForm(request.POST))
    seen = Seen(given["concept"], given["version"], given["proposal"], given["morphemes"])
    try:
        return edit_in_place(request, scope, lambda: join_set(scope, seen, given["letter"], set_id))
    except Conflict as conflict:
        return in_dialog(_link_dialog(request, scope, set_id, seen.concept_id, f"Not linked. {conflict}"))


def _link_dialog(
    request: HttpRequest, scope: Scope, set_id: int, chosen: int | None, refusal: str = ""
) -> HttpResponse:
    found = get_object_or_404(scope.layer.sets, pk=set_id)
    members = list(found.judgments.values_list("form__language_id", "form__text", "form__concept_id", "span"))
    sheets = visible_sheets(scope).exclude(concept__in={concept for _, _, concept, _ in members})
    concepts = dict(sheets.values_list("concept_id", "concept__name"))
    words = {(language, text) for language, text, _, _ in members}
    same = scope.dataset.forms.filter(text__in={text for _, text in words})
    alike = {row[2] for row in same.values_list("language_id", "text", "concept_id") if row[:2] in words}
    by_name = sorted(concepts.items(), key=lambda item: fold(item[1]))
    context: dict[str, Any] = {
        "set": found,
        "refusal": refusal,
        "alike": [one for one in by_name if one[0] in alike],
        "concepts": [one for one in by_name if one[0] not in alike],
    }
    chosen = chosen or next((pk for pk, _ in context["alike"]), None)
    if chosen in concepts and chosen is not None:
        context["board"] = Board(scope, chosen, morphemes=any(span for *_, span in members))
    return render(request, "explore/_link.html", context)


def _passes(home: FilledSet, only: str) -> bool:
    described = bool(home.cognate_set.proto_form or home.cognate_set.note)
    if only == "empty":
        return not home.members
    if only == "spanning":
        return len({one.form.concept for one in home.members}) > 1
    return described or (only != "described" and bool(home.members))


def _concepts(outlook: Outlook, home: FilledSet) -> list[str]:
    return [outlook.survey.concepts[name].name for name in dict.fromkeys(one.form.concept for one in home.members)]


def _spelling(one: Member) -> str:
    return "".join(one.segments) if one.judgment.span else one.form.text


def _searched_text(outlook: Outlook, home: FilledSet) -> str:
    stored = home.cognate_set
    name = f"set {stored.id}" if stored.id in outlook.survey.set_pks else ""
    return "\n".join([name, stored.proto_form, *_concepts(outlook, home), *map(_spelling, home.members)])


def _members(scope: Scope, found: CognateSet) -> list[dict[str, Any]]:
    """Concept by concept, in the order of branches, in one alignment."""
    languages = language_order(scope.dataset)
    places = {pk: place for place, pk in enumerate(languages)}
    judgments = (
        Judgment.objects.filter(cognate_set=found)
        .exclude(form__concept__in=scope.hidden)
        .select_related("form__concept")
    )
    alphabet = scope.dataset.alphabet
    rows = [Row("", one.form, read_span(one.span), one, alphabet) for one in judgments.defer("extra", "form__extra")]
    rows.sort(key=lambda row: (row.form.concept.position, row.form.concept_id, places[row.form.language_id]))
    alignment = align_rows(rows, found, alphabet)
    loans = {one.form_id: one for one in Loan.objects.filter(layer=scope.layer, form__in=[row.form for row in rows])}
    return [
        {
            "form": row.form,
            "concept": row.form.concept,
            "judgment": row.judgment,
            "language": languages[row.form.language_id][0],
            "loan": loans.get(row.form.pk),
            "cells": sound_cells(alignment.cells[row], scope.dataset.alphabet, alignment.ignored),
        }
        for row in rows
    ]


def _citations(scope: Scope, citations: list[str]) -> list[tuple[str, str]]:
    """Each with its reference in full."""
    sources = {source.key: source for source in sources_of(scope.dataset)} if citations else {}
    keys = (match[1] if (match := CITATION.match(citation)) else "" for citation in citations)
    return [
        (cited, sources[key].reference if key in sources else "") for cited, key in zip(citations, keys, strict=True)
    ]
