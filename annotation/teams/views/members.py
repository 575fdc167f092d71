"""Members and invitations."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.rules import public
from annotation.access.scope import Scope
from annotation.accounts.forms import AccountForm
from annotation.accounts.services import full_link
from annotation.accounts.turns import adds_account
from annotation.accounts.views.entry import let_in
from annotation.teams import invitations, members
from annotation.teams.views.pages import posted_number, team_page
from engine.errors import InputError


@team_page()
def member_list(request: HttpRequest, scope: Scope) -> HttpResponse:
    return _page(request, scope)


@team_page(Role.OWNER)
@require_POST
def add(request: HttpRequest, scope: Scope) -> HttpResponse:
    added = members.add_member(scope, request.POST.get("username", ""), _posted_role(request))
    messages.success(request, f"Added {added.user}.")
    return redirect(scope.url("members"))


@team_page(Role.OWNER)
@require_POST
def set_role(request: HttpRequest, scope: Scope, user_id: int) -> HttpResponse:
    changed = members.set_role(scope, user_id, _posted_role(request))
    messages.success(request, f"The role of {changed.user} is now {changed.get_role_display().lower()}.")
    return redirect(scope.url("members"))


@team_page(Role.OWNER)
@require_POST
def remove(request: HttpRequest, scope: Scope, user_id: int) -> HttpResponse:
    members.remove_member(scope, user_id)
    return redirect("home" if user_id == scope.user.pk else scope.url("members"))


@team_page()
@require_POST
def leave(request: HttpRequest, scope: Scope) -> HttpResponse:
    members.remove_member(scope, scope.user.pk)
    messages.info(request, f"You have left {scope.dataset.name}.")
    return redirect("home")


@team_page(Role.OWNER)
@require_POST
def invite(request: HttpRequest, scope: Scope) -> HttpResponse:
    days, note = posted_number(request.POST, "days"), request.POST.get("note", "")
    _, path = invitations.invite(scope, _posted_role(request), days=days, note=note)
    return _page(request, scope, full_link(request, path))


@team_page(Role.OWNER)
@require_POST
def withdraw(request: HttpRequest, scope: Scope, invitation_id: int) -> HttpResponse:
    invitations.withdraw_invitation(scope, invitation_id)
    return redirect(scope.url("members"))


@public
@adds_account
def invitation(request: HttpRequest, key: str) -> HttpResponse:
    """Merely opening the link does not spend it, as a mail program's preview would."""
    found = invitations.find_invitation(key)
    if found is None:
        return render(request, "teams/invitation.html", status=410)
    form = None
    if not request.user.is_authenticated:
        form = AccountForm(request.POST or None)
        if form.is_valid():
            scope = invitations.accept_invitation(found, form.save())
            return let_in(request, scope.user, scope.url("dataset"))
    elif request.method == "POST":
        return redirect(invitations.accept_invitation(found, request.user).dataset)
    return render(request, "teams/invitation.html", {"invitation": found, "form": form})


def _page(request: HttpRequest, scope: Scope, link: str = "") -> HttpResponse:
    context = {
        "members": members.members_of(scope),
        "invitations": invitations.invitations_of(scope) if scope.is_owner else [],
        "roles": Role,
        "days": invitations.DEFAULT_DAYS,
        "max_days": invitations.MAX_DAYS,
        "link": link,
        "only_local": not settings.SITE_URL,
    }
    return render(request, "teams/members.html", context, status=201 if link else 200)


def _posted_role(request: HttpRequest) -> Role:
    role = posted_number(request.POST, "role")
    if role not in Role.values:
        raise InputError("There is no such role.")
    return Role(role)
