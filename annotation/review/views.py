"""The concept page. Its script posts each action to `act`, and draws the board that comes back."""

from typing import Any

from django.contrib import messages
from django.db.models import Max
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.rules import member
from annotation.access.scope import Scope
from annotation.detection.models import Proposal
from annotation.detection.runs import latest_run
from annotation.errors import Conflict
from annotation.history.editing import AlreadyApplied
from annotation.history.models import Edit, Touch
from annotation.history.selectors import edits_of
from annotation.query import number_in
from annotation.review import judging
from annotation.review.actions import Action
from annotation.review.board import NEWEST, Board, sheet_of
from annotation.review.change import Seen
from annotation.review.dialogs import DIALOGS
from annotation.review.display import View, board_context
from annotation.review.models import Sheet, Status
from annotation.review.panels import dialog_context
from annotation.review.presence import announce
from annotation.review.queue import (
    Filter,
    Order,
    certain_concepts,
    progress_of,
    proposes_morphemes,
    queue_of,
    sheets_of,
    visible_sheets,
)
from annotation.wordlists.steady import steady_reading
from engine.errors import InputError


@member()
def start(request: HttpRequest, scope: Scope) -> HttpResponse:
    """Opens the first concept of the queue. For someone who has a blind round to finish, that is the round's."""
    order, only = request.GET.get("order"), request.GET.get("only")
    if scope.hidden and not request.GET:
        waiting = Sheet.objects.filter(
            layer__in=set(scope.blind.values()), status=Status.OPEN, concept__removed=False
        ).first()
        if waiting:
            return redirect(scope.url("review", layer=waiting.layer_id))
    entries = queue_of(scope, order or Order.EXPECTED, only or Filter.ALL)
    if not entries:
        messages.info(request, "There is no such concept to review.")
        return redirect(scope.url("dataset"))
    return redirect(scope.url("concept", entries[0].concept_id, order=order, only=only))


@member()
def concept(request: HttpRequest, scope: Scope, concept_id: int) -> HttpResponse:
    if concept_id in scope.hidden and "HX-Request" not in request.headers:
        return redirect(scope.url("concept", concept_id, layer=scope.blind[concept_id], word=request.GET.get("word")))
    with steady_reading():
        view, proposal_id = request.GET.get("view"), number_in(request.GET, "proposal")
        if "HX-Request" in request.headers:
            return render(request, "review/_update.html", _board(scope, concept_id, view, proposal_id))
        # A reload keeps the proposal that was on the screen, unless someone has asked for new ones since.
        asked = latest_run(scope.layer, automatic=False)
        if asked and not Proposal.objects.filter(pk=proposal_id or 0, run__gte=asked.pk).exists():
            proposal_id = None
        context = _board(scope, concept_id, view, proposal_id) | _queue(request, scope)
        wanted = number_in(request.GET, "comment")
        context["word"] = next((row.key for row, pks in context["board"].comments.items() if wanted in pks), "")
        context["concepts"] = list(
            visible_sheets(scope).order_by("concept__position").values_list("concept_id", "concept__name")
        )
        return render(request, "review/concept.html", context)


@member()
def queue(request: HttpRequest, scope: Scope) -> HttpResponse:
    return render(request, "review/_queue.html", _queue(request, scope))


@member(Role.ANNOTATOR)
@require_POST
def act(request: HttpRequest, scope: Scope, concept_id: int) -> HttpResponse:
    action = Action(scope, concept_id, request.POST)
    shown, proposal_id, status, refusal, edit = concept_id, action.seen.proposal_id, 200, "", None
    try:
        edit = action.perform()
    except AlreadyApplied as repeated:
        edit = repeated.edit
    except Conflict as conflict:
        status, refusal = 409, f"Not saved. {conflict}"
    if status == 200 and "brief" in request.GET:  # the page holds the next board already
        return HttpResponse(edit.summary if edit else "", content_type="text/plain; charset=utf-8")
    if status == 200:
        shown = _concept_after(scope, concept_id, action.posted["then"], edit)
    view = action.posted["view"] if shown == concept_id else request.GET.get("view")
    with steady_reading():
        context = _board(scope, shown, view, proposal_id if shown == concept_id else None)
        context |= {"edit": edit, "refusal": refusal}
        if refusal and action.name in DIALOGS:
            context |= dialog_context(context["board"], action.name, request.POST, again=True)
        elif edit and edit.kind == "add word":
            context["word"] = edit.changes[0]["id"]
        elif edit and edit.reverts_id:
            context["is_wide"] = edit.touches.filter(subject=Touch.Subject.CONCEPT).count() > 1
        return render(request, "review/_update.html", context, status=status)


@member()
@require_POST
def pulse(request: HttpRequest, scope: Scope, concept_id: int) -> HttpResponse:
    """Asked every few seconds: has the sheet changed, and who else has it open?"""
    sheet = sheet_of(scope, concept_id)
    newest = sheet.proposal_id if request.POST.get("view") == View.WORDS else sheet.morpheme_proposal_id
    others = announce(scope.user, sheet, number_in(request.POST, "proposal"))
    news: dict[str, object] = {
        "version": sheet.version,
        "proposal": newest if scope.layer.with_proposals else None,
        "others": others,
    }
    if sheet.version != number_in(request.POST, "version"):
        last = edits_of(scope).filter(number=sheet.version).first()
        news["last_edit"] = f"{last.author}: {last.summary}" if last else "The words have been changed."
    if request.POST.get("queue"):
        news["queue"] = str(sheets_of(scope.layer).aggregate(Max("version"), Max("proposal")))
    return JsonResponse(news)


@member(Role.ANNOTATOR)
def accept_certain(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method == "POST":
        try:
            edit = judging.accept_in_bulk(scope, [_seen(value) for value in request.POST.getlist("concept")])
        except Conflict as conflict:
            raise Conflict(f"{conflict} Untick it, or reload the list.") from conflict
        if edit:
            messages.success(request, f"{edit.summary}. Undo, on any concept’s page, takes it back.")
        return redirect(scope.url("dataset"))
    certainty = min(number_in(request.GET, "certainty") or 90, 100)
    morphemes = proposes_morphemes(scope.layer)
    entries = certain_concepts(scope, certainty / 100, morphemes)
    expected = sum(entry.expected_corrections or 0 for entry in entries)
    return render(
        request,
        "review/accept_certain.html",
        {"certainty": certainty, "entries": entries, "expected": expected, "morphemes": int(morphemes)},
    )


def _seen(value: str) -> Seen:
    try:
        concept_id, version, proposal_id, morphemes = map(int, value.split(":"))
    except ValueError as error:
        raise InputError("The list of concepts is damaged. Reload the page.") from error
    return Seen(concept_id, version, proposal_id, bool(morphemes))


def _board(scope: Scope, concept_id: int, view: str | None, proposal_id: int | None) -> dict[str, Any]:
    """With the proposal that is on the screen, for as long as that is stored."""
    morphemes = view != View.WORDS if view in View.values else None
    try:
        board = Board(scope, concept_id, morphemes, proposal_id or NEWEST)
    except Conflict:
        board = Board(scope, concept_id, morphemes)
    return board_context(
        board, view if view and morphemes is not None else View.MORPHEMES if board.morphemes else View.WORDS
    )


def _queue(request: HttpRequest, scope: Scope) -> dict[str, Any]:
    order, only = request.GET.get("order", Order.EXPECTED), request.GET.get("only", Filter.ALL)
    return {
        "entries": queue_of(scope, order, only),
        "progress": progress_of(scope.layer),
        "order": order,
        "only": only,
        "orders": Order.choices,
        "filters": Filter.choices,
    }


def _concept_after(scope: Scope, current: int, wanted: int | None, edit: Edit | None) -> int:
    """The concept to show after an action. An undo may reach back to another, or take this one away."""
    sheets = visible_sheets(scope).order_by("concept__position").values_list("concept_id", flat=True)
    if edit is None or edit.reverts_id is None:
        return wanted if wanted and sheets.filter(concept=wanted).exists() else current
    touched = list(sheets.filter(concept__in=edit.touches.filter(subject=Touch.Subject.CONCEPT).values("subject_id")))
    candidates = touched or list(sheets)
    return current if current in candidates or not candidates else candidates[0]
