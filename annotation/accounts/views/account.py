"""One's own account."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access.rules import signed_in
from annotation.accounts.forms import EmailForm, TokenForm
from annotation.accounts.models import User
from annotation.accounts.services import create_token
from annotation.accounts.views.entry import save_password


@signed_in
def account(request: HttpRequest, user: User) -> HttpResponse:
    form, key = TokenForm(request.POST or None), None
    if form.is_valid():
        key = create_token(user, form.cleaned_data["name"], read_only=form.cleaned_data["read_only"])
        form = TokenForm()
    context = {"form": form, "key": key, "tokens": user.tokens.order_by("-pk"), "has_mail": bool(settings.EMAIL_HOST)}
    return render(request, "accounts/account.html", context, status=201 if key else 200)


@signed_in
@require_POST
def revoke_token(request: HttpRequest, user: User, token_id: int) -> HttpResponse:
    token = get_object_or_404(user.tokens, pk=token_id)
    token.delete()
    messages.success(request, f"Revoked the token “{token.name}”.")
    return redirect("account")


@signed_in
def change_password(request: HttpRequest, user: User) -> HttpResponse:
    form = PasswordChangeForm(user, request.POST or None)
    if form.is_valid():
        save_password(request, form)
        update_session_auth_hash(request, user)
        return redirect("account")
    return render(request, "accounts/change.html", {"form": form, "title": "Change your password", "revokes": True})


@signed_in
def change_email(request: HttpRequest, user: User) -> HttpResponse:
    form = EmailForm(request.POST or None, instance=user)
    if form.is_valid():
        user.save(update_fields=["email"])  # the whole row could undo a revocation made meanwhile
        messages.success(request, "Your address is saved.")
        return redirect("account")
    return render(request, "accounts/change.html", {"form": form, "title": "Change your email address"})
