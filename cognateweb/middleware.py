from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from annotation.api.errors import error_body
from annotation.errors import Conflict
from engine.errors import InputError
from engine.formats.limits import FILE_BYTES, MEGABYTE

POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

REQUEST_BYTES = FILE_BYTES + MEGABYTE

View = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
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
    if request.path.startswith("/api/"):
        return JsonResponse(error_body(status, reason), status=status)
    if "HX-Request" in request.headers:
        return HttpResponse(reason, content_type="text/plain; charset=utf-8", status=status)
    return HttpResponse(render_to_string("refused.html", {"reason": reason}), status=status)


class RefusalMiddleware(MiddlewareMixin):
    """Shows a service's refusal that no view has caught: as a page or, to htmx, as text for a notice."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Conflict | InputError):
            return None
        status = 409 if isinstance(error, Conflict) else 400
        if "HX-Request" in request.headers:
            return HttpResponse(str(error), content_type="text/plain; charset=utf-8", status=status)
        return render(request, "refused.html", {"reason": str(error)}, status=status)
