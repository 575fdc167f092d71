"""The page of consistency checks."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.explore.findings import CHECKS, run_checks
from annotation.explore.outlook import Outlook

FINDINGS_A_PAGE = 50


@member()
def checks(request: HttpRequest, scope: Scope) -> HttpResponse:
    outlook = Outlook(request, scope)
    found = run_checks(outlook)
    name = request.GET.get("check", "")
    if name not in CHECKS:
        name = next((name for name in CHECKS if found[name]), next(iter(CHECKS)))
    page = Paginator(found[name], FINDINGS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "checks": [(key, check.title, len(found[key])) for key, check in CHECKS.items()],
        "name": name,
        "check": CHECKS[name],
        "paged": page,
        "findings": [CHECKS[name].show(outlook, one) for one in page],
        "has_run": outlook.survey.detection is not None,
    }
    return render(request, "explore/checks.html", context | outlook.context)
