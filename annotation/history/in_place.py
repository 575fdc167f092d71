"""Editing a page in place: a dialog or a button posts, and static/js/explore/in-place.js draws the page again."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from annotation.access.scope import Scope
from annotation.history.models import Edit
from engine.errors import InputError


def posted(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise InputError(f"{form[name].label}: {errors[0]}")
    return form.cleaned_data


def edit_in_place(request: HttpRequest, scope: Scope, service: Callable[[], object], then: str = "") -> HttpResponse:
    """Call a service, and offer its edit for undo on the page that follows: this one, or `then`."""
    seen = scope.dataset.revision
    service()
    if scope.dataset.revision == seen:
        messages.info(request, "Nothing has changed.")
    else:
        edit = Edit.objects.defer("changes").get(dataset=scope.dataset, number=scope.dataset.revision)
        messages.success(request, f"{edit.summary}.", extra_tags=str(edit.number))
    return redraw(then)


def redraw(then: str = "") -> HttpResponse:
    return HttpResponse(status=204, headers={"HX-Redirect": then} if then else {"HX-Trigger": "edited"})
