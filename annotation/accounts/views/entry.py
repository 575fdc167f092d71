"""The ways in: logging in, the first account, and a forgotten password."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.forms import AuthenticationForm, PasswordResetForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare

from annotation.access.rules import public
from annotation.accounts.forms import AccountForm
from annotation.accounts.mail import mail_reset_links
from annotation.accounts.models import User
from annotation.accounts.revocation import save_and_revoke
from annotation.accounts.services import ResetKeys, first_account_key
from annotation.accounts.throttle import MailLimit, remember_browser
from annotation.accounts.turns import adds_account


def let_in(request: HttpRequest, user: User, address: str) -> HttpResponse:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    response = redirect(address)
    remember_browser(response, user)
    return response


def save_password(request: HttpRequest, form: "SetPasswordForm[User]") -> None:
    revoked = save_and_revoke(form.save(commit=False), "password")
    messages.success(request, f"Your password is set, and no other browser is logged in. {revoked}")


class Login(auth.LoginView):
    template_name = "accounts/login.html"
    extra_context = {"awaits_first": first_account_key}

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return let_in(self.request, form.get_user(), self.get_success_url())


class NewPassword(auth.PasswordResetConfirmView):
    template_name = "accounts/new_password.html"
    token_generator = ResetKeys()

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        save_password(self.request, form)
        return let_in(self.request, form.user, "home")


@public
@adds_account
def first_account(request: HttpRequest, key: str) -> HttpResponse:
    expected = first_account_key()
    if expected is None or not constant_time_compare(key, expected):
        return redirect("home")
    form = AccountForm(request.POST or None)
    if form.is_valid():
        form.instance.is_superuser = True
        return let_in(request, form.save(), "home")
    return render(request, "accounts/first_account.html", {"form": form})


@public
def forgotten(request: HttpRequest) -> HttpResponse:
    """The answer is the same whether or not the address is known."""
    form, status = PasswordResetForm(request.POST or None) if settings.EMAIL_HOST else None, 200
    if form and form.is_valid():
        if not MailLimit().allow_request(request, None):  # type: ignore[arg-type]
            status = 429
            form.add_error(None, "Too many links have been asked for from your network. Try again in an hour.")
        elif mail_reset_links(request, form.cleaned_data["email"]):
            messages.info(
                request, "If an account has that address, a link has been sent to it in the last five minutes."
            )
            return redirect("login")
        else:
            status = 503
            form.add_error(None, "The mail could not be sent. Check the address and try again, or ask an admin.")
    return render(request, "accounts/forgotten.html", {"form": form}, status=status)
