from collections.abc import Callable
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from annotation.api.errors import error_body
from annotation.errors import Conflict
from engine.errors import InputError
from engine.formats.limits import FILE_BYTES, MEGABYTE

POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

TIME_ZONE_COOKIE = "cognateweb_zone"
LOGGED_OUT = "You have been logged out."
REQUEST_BYTES = FILE_BYTES + MEGABYTE

View = Callable[[HttpRequest], HttpResponse]


def page_headers(get_response: View) -> View:
    """No answer may be stored, or the back button would show a state that is past."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return respond


def local_time(get_response: View) -> View:
    """In the zone that the browser has named."""

    def respond(request: HttpRequest) -> HttpResponse:
        zone = request.COOKIES.get(TIME_ZONE_COOKIE)
        with timezone.override(zone if zone and zone in _time_zones() and not _is_for_api(request) else None):
            return get_response(request)

    return respond


def redirect_whole_page(get_response: View) -> View:
    """A script sends each form, and would follow a redirect without leaving the page."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.method == "POST" and "HX-Request" in request.headers and "Location" in response.headers:
            response.status_code, response.headers["HX-Redirect"] = 204, response.headers["Location"]
            del response.headers["Location"]
        return response

    return respond


def size_limit(get_response: View) -> View:
    """Django limits every part of a request but its files, which it stores before it asks who sent them."""

    def respond(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and float(length) > REQUEST_BYTES:
            reason = f"The file is too large. The limit is {FILE_BYTES // MEGABYTE} MB."
            return plain_refusal(request, 413, reason)
        return get_response(request)

    return respond


def plain_refusal(request: HttpRequest, status: int, reason: str) -> HttpResponse:
    """In the form that the caller reads, and without touching the database."""
    if _is_for_api(request):
        return JsonResponse(error_body(status, reason), status=status)
    if "HX-Request" in request.headers:
        return HttpResponse(reason, content_type="text/plain; charset=utf-8", status=status)
    return HttpResponse(render_to_string("refused.html", {"reason": reason}), status=status)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """For a form whose CSRF token is missing or past. The answer brings a new one."""
    get_token(request)
    if request.user.is_anonymous and getattr(
        request.resolver_match and request.resolver_match.func, "login_required", True
    ):
        return plain_refusal(request, 401, LOGGED_OUT)
    return plain_refusal(request, 403, "The page had been open since before a login. Send it once more.")


class LoginMiddleware(LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, view_func: Any, *arguments: Any) -> Any:
        """A page that was left open must not write in the name of whoever logs in next."""
        shown = request.headers.get("X-Page-User")
        if shown and request.user.is_authenticated and shown != str(request.user.pk):
            return plain_refusal(request, 401, f"This browser is now logged in as {request.user}.")
        return super().process_view(request, view_func, *arguments)

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        """A script would take the login page for its answer."""
        if "HX-Request" in request.headers:
            return plain_refusal(request, 401, LOGGED_OUT)
        return super().handle_no_permission(request, view_func)


class RefusalMiddleware(MiddlewareMixin):
    """Shows a refusal that no view has caught: as a page or, to a script, as text for a notice."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Conflict | InputError):
            status = 409 if isinstance(error, Conflict) else 400
            if "HX-Request" in request.headers:
                return plain_refusal(request, status, str(error))
            return render(request, "refused.html", {"reason": str(error)}, status=status)
        if isinstance(error, PermissionDenied) and "HX-Request" in request.headers:
            return plain_refusal(request, 403, str(error) or "Your role does not allow this.")
        return None


def _is_for_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


_time_zones = cache(available_timezones)
