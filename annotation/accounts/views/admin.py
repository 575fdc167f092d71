"""Everyone's accounts, for an admin."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access.rules import site_admin
from annotation.accounts.forms import NewAccountForm
from annotation.accounts.models import User
from annotation.accounts.revocation import save_and_revoke
from annotation.accounts.services import add_user, full_link, reset_path
from engine.errors import InputError


@site_admin
def accounts(request: HttpRequest, user: User) -> HttpResponse:
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        try:
            added = add_user(form.cleaned_data["username"], None, admin=form.cleaned_data["admin"])
        except InputError as error:
            form.add_error("username", str(error))
        else:
            return _page(request, NewAccountForm(), added)
    return _page(request, form)


@site_admin
@require_POST
def reset_link(request: HttpRequest, user: User, user_id: int) -> HttpResponse:
    return _page(request, NewAccountForm(), get_object_or_404(User, pk=user_id, is_active=True))


@site_admin
@require_POST
def set_active(request: HttpRequest, user: User, user_id: int) -> HttpResponse:
    other = get_object_or_404(_accounts(), pk=user_id)
    if other == user:
        raise InputError("You cannot disable your own account.")
    if other.is_active != ("active" in request.POST):
        other.is_active = not other.is_active
        revoked = save_and_revoke(other, "is_active")
        messages.success(request, f"{'Enabled' if other.is_active else 'Disabled'} {other}. {revoked}")
    return redirect("accounts")


def _accounts() -> QuerySet[User]:
    """Without the stand-ins for an archive's people, the only ones whose names hold a space."""
    return User.objects.exclude(username__contains=" ")


def _page(request: HttpRequest, form: NewAccountForm, link_for: User | None = None) -> HttpResponse:
    context = {
        "accounts": _accounts().order_by("-is_active", "username"),
        "form": form,
        "link_for": link_for,
        "link": link_for and full_link(request, reset_path(link_for)),
    }
    return render(request, "accounts/accounts.html", context, status=201 if link_for else 200)
