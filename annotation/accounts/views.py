from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare

from annotation.access.rules import public
from annotation.accounts.forms import AccountForm
from annotation.accounts.services import first_account_key


@public
def first_account(request: HttpRequest, key: str) -> HttpResponse:
    expected = first_account_key()
    if expected is None or not constant_time_compare(key, expected):
        return redirect("home")
    form = AccountForm(request.POST or None)
    if form.is_valid():
        form.instance.is_superuser = True
        login(request, form.save(), backend="django.contrib.auth.backends.ModelBackend")
        return redirect("home")
    return render(request, "accounts/first_account.html", {"form": form})
