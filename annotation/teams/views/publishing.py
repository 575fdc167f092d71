from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotation.access.models import Role
from annotation.access.rules import public
from annotation.access.scope import Scope
from annotation.exchange.exports import WORDLIST_FORMATS, Export
from annotation.exchange.snapshots import snapshots_of
from annotation.teams import publishing
from annotation.teams.views.pages import team_page


@team_page()
def snapshot_list(request: HttpRequest, scope: Scope) -> HttpResponse:
    published = {publication.pk for publication in publishing.publications_of(scope)}
    return render(request, "teams/publishing.html", {"snapshots": snapshots_of(scope), "published": published})


@team_page(Role.OWNER)
@require_POST
def publish(request: HttpRequest, scope: Scope, snapshot_id: int) -> HttpResponse:
    return redirect("job", publishing.publish(scope, snapshot_id).pk)


@team_page(Role.OWNER)
@require_POST
def unpublish(request: HttpRequest, scope: Scope, snapshot_id: int) -> HttpResponse:
    publishing.unpublish(scope, snapshot_id)
    messages.success(request, "The snapshot is private again.")
    return redirect(scope.url("publishing"))


@public
@require_safe
def publication(request: HttpRequest, snapshot_id: int) -> HttpResponse:
    snapshot = get_object_or_404(publishing.publications(), pk=snapshot_id).snapshot
    return render(request, "teams/publication.html", {"snapshot": snapshot, "formats": WORDLIST_FORMATS})


@public
@require_safe
def published_file(request: HttpRequest, snapshot_id: int, format_name: str) -> HttpResponseBase:
    files = get_object_or_404(publishing.publications(), pk=snapshot_id).files
    stored = get_object_or_404(files, format=format_name)
    return Export(stored.name, stored.media_type, bytes(stored.content)).response_to_browser()
