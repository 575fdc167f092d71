from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from annotation.errors import Conflict
from engine.errors import InputError

POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

View = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return respond


class RefusalMiddleware(MiddlewareMixin):
    """Shows a service's refusal that no view has caught: as a page or, to htmx, as text for a notice."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Conflict | InputError):
            return None
        status = 409 if isinstance(error, Conflict) else 400
        if "HX-Request" in request.headers:
            return HttpResponse(str(error), content_type="text/plain; charset=utf-8", status=status)
        return render(request, "refused.html", {"reason": str(error)}, status=status)
