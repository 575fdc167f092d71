"""Serving the operations of one address: who may, what they sent, and the answer."""

from collections import defaultdict
from functools import cache
from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponseBase
from django.urls import URLPattern, path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle
from rest_framework.views import APIView

from annotation.access.models import Role
from annotation.access.rules import public
from annotation.access.scope import open_scope
from annotation.accounts.models import Token, User
from annotation.api import receipts
from annotation.api.authentication import JobLimit, RequestLimit
from annotation.api.errors import error_body
from annotation.api.fields import MAX_ID, Id, Input
from annotation.api.paging import Paging, page_of
from annotation.api.routes import DATASET, Call, Operation, Routes
from annotation.errors import Conflict
from annotation.query import number_in
from annotation.wordlists.steady import steady_reading
from engine.errors import InputError


class InLayer(Input):
    layer = Id(required=False, help_text="The layer of judgments to work in. By default, the team's.")


@cache
def query_shape(operation: Operation) -> type[Input]:
    """Its own parameters, with those for the layer and for paging."""
    parts = [operation.options.get("query")]
    parts += [InLayer if isinstance(operation.rule, Role) else None, Paging if "page" in operation.options else None]
    return type("Query", (*filter(None, parts), Input), {})


class Endpoint(APIView):
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    operations: dict[str, Operation]
    needs_words: bool  # it lies within a dataset, and would give a wrong answer while that is still empty

    @property
    def operation(self) -> Operation | None:
        return self.operations.get("GET" if self.request.method == "HEAD" else str(self.request.method))

    def get_throttles(self) -> list[BaseThrottle]:
        starts_job = self.operation and self.operation.options.get("starts_job")
        return [RequestLimit(), JobLimit()] if starts_job else [RequestLimit()]

    def serve(self, request: Request, **ids: Any) -> HttpResponseBase:
        operation = cast(Operation, self.operation)
        if any(isinstance(value, int) and value > MAX_ID for value in ids.values()):
            raise Http404
        call = Call(request, cast(User, request.user))
        if isinstance(operation.rule, Role):
            call.scope = open_scope(call.user, ids.pop("dataset_id"), operation.rule, number_in(request.GET, "layer"))
            if self.needs_words and not call.scope.dataset.ready:
                raise Conflict("The dataset is still being imported.")
        reads = request.method in ("GET", "HEAD")
        if not reads and cast(Token, request.auth).read_only:
            raise PermissionDenied("This token is read-only.")
        call.query = _checked(query_shape(operation), request.GET)
        if "layer" in call.query and call.query.pop("layer") != call.scope.layer.pk:
            raise InputError("Give the layer in plain digits.")
        if not reads:
            call.body = _checked(operation.options.get("body", Input), request.data, in_body=True)
            return self._write(operation, call, ids)
        with steady_reading():
            answer = _answer(operation, call, ids)
        return answer if operation.options.get("download") else Response(answer)

    def _write(self, operation: Operation, call: Call, ids: dict[str, Any]) -> Response:
        key = None if operation.options.get("secret") else call.request.headers.get(receipts.HEADER)
        try:
            if not key:
                return Response(_answer(operation, call, ids), operation.status)
            answer, repeated = receipts.once(call, key, lambda: _answer(operation, call, ids))
            return Response(answer, operation.status, headers={"Idempotent-Replayed": str(repeated).lower()})
        except Conflict as conflict:
            return Response(error_body(409, str(conflict), **self._newer_state(operation, call, ids)), 409)

    def _newer_state(self, operation: Operation, call: Call, ids: dict[str, Any]) -> dict[str, Any]:
        reader = getattr(operation.options.get("current"), "operation", None) or self.operations.get("GET")
        if reader is None or "returns" not in reader.options:
            return {}
        call.query = _checked(reader.options.get("query", Input), {})
        try:
            with steady_reading():
                return {"current": _answer(reader, call, ids)}
        except (Http404, Conflict):
            return {}


def urls_of(*subjects: Routes) -> list[URLPattern]:
    """Each view states its rule for each method in `view.rules`, and the least of them in `view.rule`."""
    by_route: dict[str, dict[str, Operation]] = defaultdict(dict)
    for subject in subjects:
        for route, operations in subject.operations.items():
            by_route[route] |= operations
    return [_pattern(route, operations) for route, operations in by_route.items()]


def _pattern(route: str, operations: dict[str, Operation]) -> URLPattern:
    members = {method.lower(): Endpoint.serve for method in operations}
    settings = {"operations": operations, "needs_words": route.startswith(DATASET) and route != DATASET}
    endpoint = cast(type[Endpoint], type("Endpoint", (Endpoint,), members | settings))
    view: Any = public(endpoint.as_view())  # to the pages' login check, since it asks for a token itself
    view.rules = {method: operation.rule for method, operation in operations.items()}
    view.rule = min(view.rules.values())
    first = next(iter(operations.values()))
    return path(route, view, name=f"api-{first.handler.__name__.replace('_', '-')}")


def _answer(operation: Operation, call: Call, ids: dict[str, Any]) -> Any:
    options, context = operation.options, {"request": call.request}
    if "page" in options:
        limit, cursor = call.query.pop("limit"), call.query.pop("cursor")
        return page_of(operation.handler(call, **ids), options["page"](context=context), call.request, limit, cursor)
    result = operation.handler(call, **ids)
    if "returns" in options:
        return options["returns"](context=context).to_representation(result)
    return result if options.get("download") else None


def _checked(shape: type[Input], data: Any, *, in_body: bool = False) -> dict[str, Any]:
    serializer = shape(data=data, context={"in_body": in_body})
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
