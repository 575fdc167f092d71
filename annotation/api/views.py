"""What lies under /api/ and needs no token."""

from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect, JsonResponse
from django.shortcuts import render
from django.urls import resolve
from django.urls.converters import PathConverter
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from annotation.access.rules import public
from annotation.api.errors import error_body


class Anything(PathConverter):
    regex = r"[\s\S]+"  # line breaks too


@public
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    from annotation.api.schema import openapi

    return JsonResponse(openapi())


@public
@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


@public
@csrf_exempt
def unknown_address(request: HttpRequest, rest: str) -> HttpResponse:
    if not rest.endswith("/") and resolve(f"{request.path_info}/").url_name != "api-unknown":
        # After the usual redirect, clients would repeat a write as a GET and take its answer for success.
        return HttpResponsePermanentRedirect(request.get_full_path(force_append_slash=True), preserve_request=True)
    return JsonResponse(error_body(404, "There is no such address. /api/v1/docs/ lists them."), status=404)
