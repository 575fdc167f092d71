"""What the team's pages share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase, QueryDict

from annotation.access.models import Role
from annotation.access.rules import View, member
from annotation.access.scope import Scope
from annotation.query import number_in
from annotation.teams.checks import in_team_layer
from engine.errors import InputError


def team_page(role: Role = Role.VIEWER) -> Callable[[View], View]:
    """Like `member`, but always in the team's layer, from whichever one a person comes."""

    def decorate(view: View) -> View:
        @wraps(view)
        def in_team(request: HttpRequest, scope: Scope, **arguments: Any) -> HttpResponseBase:
            request.scope = team = in_team_layer(scope)  # type: ignore[attr-defined]
            return view(request, team, **arguments)

        return member(role)(in_team)

    return decorate


def posted_ids(posted: QueryDict, name: str) -> list[int]:
    try:
        return [int(value) for value in posted.getlist(name)]
    except ValueError as error:
        raise InputError("The form is damaged. Reload the page.") from error


def posted_number(posted: QueryDict, name: str) -> int:
    number = number_in(posted, name)
    if number is None:
        raise InputError(f"The form has no number for “{name}”.")
    return number
