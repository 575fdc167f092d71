"""The history of the dataset, a concept, a word or a set, with undo and restore."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.history import restore as restoring
from annotation.history.in_place import edit_in_place
from annotation.history.selectors import edits_of, visible_edits, without_hidden
from annotation.history.subjects import Kind, Subject, find_subject
from annotation.history.timeline import CHANGES_TOLD, entries_of, steps_of
from annotation.history.undo import undo_edit
from annotation.history.wording import Teller, in_telling_order
from annotation.query import number_in
from annotation.review.queue import sheets_of
from engine.errors import InputError

EDITS_A_PAGE = 25
CHANGES_A_PAGE = 500
KINDS: dict[str, Kind] = {"dataset": "dataset", "concept": "concept", "word": "word", "set": "set"}


@member()
def dataset_history(request: HttpRequest, scope: Scope) -> HttpResponse:
    edits = edits_of(scope).defer(None)
    if author := number_in(request.GET, "author"):
        edits = edits.filter(author=author)
    page = Paginator(edits, EDITS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "subject": find_subject(scope, "dataset"),
        "paged": page,
        "entries": entries_of(scope, [(edit, edit.changes) for edit in page]),
        "authors": User.objects.filter(pk__in=edits_of(scope).values("author")).order_by("username"),
        "author": author,
    }
    return render(request, "history/history.html", context)


@member()
def subject_history(request: HttpRequest, scope: Scope, kind: Kind, subject_id: int) -> HttpResponse:
    subject = find_subject(scope, kind, subject_id)
    page = Paginator(steps_of(scope, subject), EDITS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "subject": subject,
        "paged": page,
        "entries": entries_of(scope, list(page)),
        "own_page": _page_of(scope, subject),
    }
    return render(request, "history/history.html", context)


@member()
def one_edit(request: HttpRequest, scope: Scope, number: int) -> HttpResponse:
    edit = get_object_or_404(without_hidden(scope, visible_edits(scope)), number=number)
    page = Paginator(in_telling_order(edit.changes), CHANGES_A_PAGE).get_page(request.GET.get("page"))
    (entry,) = entries_of(scope, [(edit, list(page))], CHANGES_A_PAGE)
    return render(request, "history/edit.html", {"entry": entry, "paged": page})


@member(Role.ANNOTATOR)
@require_POST
def undo(request: HttpRequest, scope: Scope, number: int) -> HttpResponse:
    edit = get_object_or_404(edits_of(scope), number=number)
    return edit_in_place(request, scope, lambda: undo_edit(scope, edit))


@member(Role.ANNOTATOR)
def restore(request: HttpRequest, scope: Scope, kind: str, subject_id: int, number: int) -> HttpResponse:
    """First shows what would change. `seen` is the dataset's revision when the history was drawn."""
    if kind not in KINDS:
        raise Http404
    subject, seen = find_subject(scope, KINDS[kind], subject_id), number_in(request.GET, "seen")
    if seen is None:
        raise InputError("Restore from the history’s own page.")
    if request.method == "POST":
        return edit_in_place(request, scope, lambda: restoring.restore(scope, subject, number, seen))
    plan = restoring.plan_restore(scope, subject, number)
    changes = in_telling_order(plan.changes)
    shown = changes[: 2 * CHANGES_TOLD]
    context = {
        "subject": subject,
        "number": number,
        "plan": plan,
        "lines": Teller(scope, shown).lines(shown),
        "untold": len(changes) - len(shown),
        "outdated": plan.newest > seen,
    }
    return render(request, "history/_restore.html", context)


def _page_of(scope: Scope, subject: Subject) -> str:
    if subject.removed:
        return ""
    if subject.kind == "set":
        return scope.url("set", subject.pk)
    if not sheets_of(scope.layer).filter(concept=subject.concept_id).exists():
        return ""
    return scope.url("concept", subject.concept_id, word=subject.pk if subject.kind == "word" else None)
