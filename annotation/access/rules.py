"""Every view states who may use it, through one of these decorators. Each leaves its rule in `view.rule`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase

from annotation.access.models import Role
from annotation.access.scope import open_scope
from annotation.accounts.models import User

View = Callable[..., HttpResponseBase]

PUBLIC = "public"
SIGNED_IN = "signed in"
ADMIN = "admin"


def _ruled(view: View, rule: str | Role) -> View:
    view.rule = rule  # type: ignore[attr-defined]
    return view


def public(view: View) -> View:
    return _ruled(login_not_required(view), PUBLIC)


def signed_in(view: View) -> View:
    """The view is called as `view(request, user, ...)`."""

    @wraps(view)
    def with_user(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        return view(request, cast(User, request.user), **arguments)

    return _ruled(with_user, SIGNED_IN)


def site_admin(view: View) -> View:
    """The view is called as for `signed_in`."""

    @wraps(view)
    def checked(request: HttpRequest, user: User, **arguments: Any) -> HttpResponseBase:
        if not user.is_superuser:
            raise PermissionDenied("Only an admin of this site manages accounts.")
        return view(request, user, **arguments)

    return _ruled(signed_in(checked), ADMIN)


def member(role: Role = Role.VIEWER) -> Callable[[View], View]:
    """For a URL with `dataset_id`. The view is called as `view(request, scope, ...)`, in the layer of `?layer=`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def with_scope(request: HttpRequest, dataset_id: int, **arguments: Any) -> HttpResponseBase:
            scope = open_scope(cast(User, request.user), dataset_id, role, request.GET.get("layer"))
            request.scope = scope  # type: ignore[attr-defined]
            return view(request, scope, **arguments)

        return _ruled(with_scope, role)

    return decorate
