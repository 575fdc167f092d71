"""Comments and the inbox."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.rules import member, signed_in
from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.query import number_in
from annotation.review.queue import sheets_of
from annotation.teams import discussion
from annotation.teams.notices import mark_read, notices_for
from annotation.teams.views.pages import team_page

PAGE_SIZE = 50


@team_page()
def all_comments(request: HttpRequest, scope: Scope) -> HttpResponse:
    comments = discussion.comments_of(scope).reverse()
    page = Paginator(comments, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "teams/discussion.html", {"comments": page})


@member()
def thread(request: HttpRequest, scope: Scope, concept_id: int) -> HttpResponse:
    """Polled with the mark of what is on the screen, and silent while that holds."""
    get_object_or_404(sheets_of(scope.layer), concept=concept_id)
    context = thread_context(scope, concept_id)
    if request.GET.get("shown") == context["shown"]:
        return HttpResponse(status=204)
    return render(request, "teams/_thread.html", context)


@member(Role.ANNOTATOR)
@require_POST
def comment(request: HttpRequest, scope: Scope, concept_id: int) -> HttpResponse:
    about = request.POST.get("about")
    discussion.add_comment(
        scope,
        concept_id,
        request.POST.get("text", ""),
        form_id=number_in(request.POST, "form") if about == "word" else None,
        set_id=number_in(request.POST, "set") if about == "set" else None,
        reply_to=number_in(request.POST, "about"),
    )
    return render(request, "teams/_thread.html", thread_context(scope, concept_id), status=201)


@member(Role.ANNOTATOR)
@require_POST
def remove_comment(request: HttpRequest, scope: Scope, concept_id: int, comment_id: int) -> HttpResponse:
    get_object_or_404(sheets_of(scope.layer), concept=concept_id)
    discussion.remove_comment(scope, comment_id)
    return render(request, "teams/_thread.html", thread_context(scope, concept_id))


def thread_context(scope: Scope, concept_id: int) -> dict[str, object]:
    comments = list(discussion.comments_on(scope, concept_id))
    shown = f"{len(comments)}-{comments[-1].pk if comments else 0}"
    return {"comments": discussion.in_threads(comments), "concept_id": concept_id, "shown": shown}


@signed_in
def inbox(request: HttpRequest, user: User) -> HttpResponse:
    if request.method == "POST":
        mark_read(user)
        return redirect("inbox")
    page = Paginator(notices_for(user), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "teams/inbox.html", {"notices": page})


@signed_in
def open_notice(request: HttpRequest, user: User, notice_id: int) -> HttpResponse:
    notice = get_object_or_404(notices_for(user), pk=notice_id)
    mark_read(user, [notice.pk])
    return redirect(notice.url)
