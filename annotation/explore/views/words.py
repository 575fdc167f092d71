"""The whole wordlist, and the list of concepts."""

from collections import defaultdict

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.explore.search import By, Query, find_words
from annotation.query import number_in
from annotation.review.models import Judgment, Loan, in_layer
from annotation.review.queue import sheets_of
from annotation.wordlists.models import Form

WORDS_A_PAGE = 100
CONCEPTS_A_PAGE = 300


@member()
def words(request: HttpRequest, scope: Scope) -> HttpResponse:
    by = request.GET.get("by", "")
    query = Query(request.GET.get("q", ""), by if by in By.values else By.SPELLING, number_in(request.GET, "language"))
    page = Paginator(find_words(scope, query), WORDS_A_PAGE).get_page(request.GET.get("page"))
    ids = list(page)
    columns = ("pk", "text", "segments", "note", "language_id", "language__name", "concept_id", "concept__name")
    forms = {row["pk"]: row for row in Form.objects.filter(pk__in=ids).values(*columns)}
    sets = defaultdict(list)
    columns_of_sets = ("form_id", "cognate_set_id", "cognate_set__identifier", "cognate_set__proto_form")
    for row in Judgment.objects.filter(in_layer(scope.layer.pk), form__in=ids).order_by("pk").values(*columns_of_sets):
        sets[row["form_id"]].append(row)
    context = {
        "query": query,
        "ways": By.choices,
        "languages": sorted(scope.dataset.languages.values_list("name", "pk")),
        "paged": page,
        "rows": [(forms[pk], sets[pk]) for pk in ids if pk in forms],
        "loans": set(Loan.objects.filter(form__in=ids, layer=scope.layer).values_list("form_id", flat=True)),
    }
    return render(request, "explore/words.html", context)


@member()
def concepts(request: HttpRequest, scope: Scope) -> HttpResponse:
    sheets = sheets_of(scope.layer).order_by("concept__position", "concept_id")
    columns = ("concept_id", "concept__name", "concept__concepticon_id", "status")
    page = Paginator(sheets.values(*columns), CONCEPTS_A_PAGE).get_page(request.GET.get("page"))
    forms = Form.objects.filter(concept__in=[row["concept_id"] for row in page]).values("concept_id")
    counts = forms.annotate(words=Count("pk"), languages=Count("language_id", distinct=True))
    by_concept = {row["concept_id"]: row for row in counts}
    context = {
        "paged": page,
        "rows": [row | by_concept.get(row["concept_id"], {"words": 0, "languages": 0}) for row in page],
        "languages": scope.dataset.languages.count(),
    }
    return render(request, "explore/concepts.html", context)
