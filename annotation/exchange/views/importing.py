"""Uploading a file, looking at what it holds, and importing it as a new dataset or into one."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.rules import member, signed_in
from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.exchange.imports import start_demo, start_import
from annotation.exchange.models import Upload
from annotation.exchange.preview import Preview, options_in, preview_of
from annotation.exchange.updates import Choices, Judgments, find_differences, require_updater, start_update
from annotation.exchange.uploads import keep_upload
from annotation.history.selectors import edits_of
from annotation.history.undo import undo_edit
from annotation.query import number_in
from engine.errors import InputError
from engine.formats import Reading
from engine.formats.reading import LAYOUTS

CHANGES_SHOWN = 100


@signed_in
@require_POST
def upload(request: HttpRequest, user: User) -> HttpResponse:
    kept = _keep(request, user, None)
    return redirect("import-preview", kept.pk) if kept else redirect("home")


@signed_in
@require_POST
def demo(request: HttpRequest, user: User) -> HttpResponse:
    return redirect("job", start_demo(user)[1].pk)


@signed_in
def import_preview(request: HttpRequest, user: User, upload_id: int) -> HttpResponse:
    waiting = Upload.objects.filter(pk=upload_id, owner=user, dataset=None, taken=False).first()
    if waiting is None:
        return _gone(request, upload_id, "home")
    options, name = options_in(request.POST), request.POST.get("name", PurePath(waiting.name).stem)
    is_aside = request.POST.get("judgments") == "aside"
    if "import" in request.POST:
        return redirect("job", start_import(waiting, name=name, options=options, aside=is_aside, detect=True)[1].pk)
    preview = None if "discard" in request.POST else preview_of(waiting, options)
    if preview is None or preview.is_hopeless:
        return _turn_back(request, waiting, preview, "home")
    return render(request, "exchange/import.html", _context(waiting, preview) | {"name": name, "is_aside": is_aside})


@member(Role.CURATOR)
def add_file(request: HttpRequest, scope: Scope) -> HttpResponse:
    require_updater(scope)
    if request.method == "POST":
        kept = _keep(request, scope.user, scope)
        return redirect(scope.url("update-preview", kept.pk) if kept else scope.url("add-file"))
    imports = (
        edits_of(scope).filter(kind="import").values("pk", "summary", "created", "author__username", "reverted_by")
    )
    return render(request, "exchange/add_file.html", {"imports": imports[:20]})


@member(Role.CURATOR)
def update_preview(request: HttpRequest, scope: Scope, upload_id: int) -> HttpResponse:
    require_updater(scope)
    waiting = Upload.objects.filter(pk=upload_id, owner=scope.user, dataset=scope.dataset, taken=False).first()
    if waiting is None:
        return _gone(request, upload_id, scope.url("add-file"))
    options = options_in(request.POST)
    choices = Choices(
        judgments=next((each for each in Judgments if each == request.POST.get("judgments")), Judgments.LAYER),
        corrections="keep_words" not in request.POST,
        add_removed="add_removed" in request.POST,
        words_revision=number_in(request.POST, "words_revision"),
    )
    if "import" in request.POST:
        return redirect("job", start_update(scope, waiting, options, choices).pk)
    if "discard" in request.POST:
        return _turn_back(request, waiting, None, scope.url("add-file"))
    preview = preview_of(waiting, replace(options, transcription=scope.dataset.alphabet))
    preview.options = options
    if preview.is_hopeless:
        return _turn_back(request, waiting, preview, scope.url("add-file"))
    context = _context(waiting, preview) | {"choices": choices}
    context |= _differences(scope, preview.reading, choices) if preview.reading else {}
    return render(request, "exchange/update.html", context)


@member(Role.CURATOR)
@require_POST
def undo_import(request: HttpRequest, scope: Scope, edit_id: int) -> HttpResponse:
    edit = get_object_or_404(scope.dataset.edits, pk=edit_id, layer=scope.layer, kind="import")
    messages.success(request, undo_edit(scope, edit).summary)
    return redirect(scope.url("add-file"))


def _keep(request: HttpRequest, user: User, scope: Scope | None) -> Upload | None:
    try:
        if "file" not in request.FILES:
            raise InputError("Choose a file first.")
        return keep_upload(user, request.FILES.getlist("file")[0], scope.dataset if scope else None)
    except InputError as error:
        messages.error(request, str(error))
        return None


def _turn_back(request: HttpRequest, waiting: Upload, preview: Preview | None, page: str) -> HttpResponse:
    waiting.delete()
    if preview:
        messages.error(request, preview.error)
    return redirect(page)


def _gone(request: HttpRequest, upload_id: int, page: str) -> HttpResponse:
    """Where the back button leads after an import."""
    if Upload.objects.filter(pk=upload_id, taken=False).exists():
        raise Http404  # it waits, but not for this person or dataset
    messages.info(request, "That file has been imported or discarded.")
    return redirect(page)


def _context(waiting: Upload, preview: Preview) -> dict[str, Any]:
    return {"upload": waiting, "preview": preview, "layouts": LAYOUTS}


def _differences(scope: Scope, reading: Reading, choices: Choices) -> dict[str, Any]:
    """With the corrections even if they are to be left out, so that the choice stays on the page."""
    present, found = find_differences(scope, reading, replace(choices, corrections=True))
    languages = {each.id: each.name for each in present.languages + found.languages}
    concepts = {each.id: each.name for each in present.concepts + found.concepts}
    return {
        "found": found,
        "removed": [each.name for each in found.removed_languages]
        + [f"“{one.name}”" for one in found.removed_concepts],
        "words_revision": scope.dataset.words_revision,
        "new_words": [(languages[f.language], concepts[f.concept], f) for f in found.forms[:CHANGES_SHOWN]],
        "corrected": [
            (languages[before.language], concepts[before.concept], before, after)
            for before, after in found.corrections[:CHANGES_SHOWN]
        ],
    }
