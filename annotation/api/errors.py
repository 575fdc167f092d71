"""The one shape of every refusal."""

import logging
from collections.abc import Iterator
from itertools import islice
from math import ceil
from typing import Any

from django.core.exceptions import PermissionDenied, SuspiciousOperation
from django.core.signals import got_request_exception
from django.http import Http404
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from annotation.api.fields import MAX_PROBLEMS_NAMED, Output
from annotation.errors import OUTAGES, UNAVAILABLE, Conflict
from engine.errors import InputError

CODES = {
    400: "invalid",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    415: "unsupported_media_type",
    429: "throttled",
    500: "server_error",
    503: "unavailable",
}

logger = logging.getLogger("django.request")


class Error(Output):
    code = serializers.ChoiceField(list(CODES.values()))
    detail = serializers.CharField(help_text="The cause, fit to show to a person.")
    invalid = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="What is wrong with each field, by its path."
    )
    current = serializers.DictField(required=False, help_text="With a conflict: the newer state.")


class TooLarge(exceptions.APIException):
    status_code = 413


def error_body(status: int, detail: str, **more: Any) -> dict[str, Any]:
    return {"code": CODES[status], "detail": detail, **more}


def error_response(error: Exception, context: dict[str, Any]) -> Response:
    if isinstance(error, exceptions.ValidationError):
        invalid = dict(islice(_problems(error.detail), MAX_PROBLEMS_NAMED))
        path, problem = next(iter(invalid.items()))
        return Response(error_body(400, f"{path}: {problem}" if path else problem, invalid=invalid), 400)
    status, detail = _status_and_detail(error)
    response = Response(error_body(status, detail), status)
    if status == 401:
        response["WWW-Authenticate"] = "Token"
    if wait := getattr(error, "wait", None):
        response["Retry-After"] = str(ceil(wait))
    if status >= 500:
        logger.exception("Internal Server Error: %s", context["request"].path)
        got_request_exception.send(None, request=context["request"])
    return response


def _status_and_detail(error: Exception) -> tuple[int, str]:
    match error:
        case InputError() | SuspiciousOperation():
            return 400, str(error)
        case PermissionDenied():
            return 403, str(error) or "You may not do this."
        case Http404():
            return 404, str(error) or "There is no such thing."
        case Conflict():
            return 409, str(error)
        case _ if isinstance(error, OUTAGES):
            return 503, UNAVAILABLE
        case exceptions.APIException():
            return error.status_code, str(error.detail)
    return 500, "The server failed. Its log says why."


def _problems(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(detail, list) and all(isinstance(message, str) for message in detail):
        yield path, " ".join(detail)
    elif isinstance(detail, str):
        yield path, str(detail)
    else:
        for name, part in detail.items() if isinstance(detail, dict) else enumerate(detail):
            if part:
                yield from _problems(part, path if name == "non_field_errors" else f"{path}.{name}".lstrip("."))
