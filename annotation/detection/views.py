from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.detection.runs import start_run
from annotation.query import number_in
from engine.cognates.settings import Settings


@member(Role.ANNOTATOR)
@require_POST
def propose(request: HttpRequest, scope: Scope) -> HttpResponse:
    """A run with the default settings, from the overview or from a concept's page."""
    view, concept = request.POST.get("view", "words"), number_in(request.POST, "concept")
    back = scope.url("concept", concept, view=view) if concept else scope.url("dataset")
    return redirect("job", start_run(scope, Settings(morphemes=view != "words"), then=back).job_id)
