"""The OpenAPI description, from the same declarations that serve the requests."""

import inspect
from functools import cache
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework import serializers

from annotation.access.models import Role
from annotation.api import receipts
from annotation.api.endpoint import query_shape
from annotation.api.errors import Error
from annotation.api.fields import Input, Output
from annotation.api.media import JSONParser
from annotation.api.routes import Operation

REFUSALS = {
    400: "The request is wrong.",
    401: "The token is missing or unknown.",
    403: "Your role or your token does not allow it.",
    404: "It does not exist, or is not yours to see.",
    409: "It conflicts with the present state, and nothing was changed.",
    429: "Too many requests. `Retry-After` says how many seconds to wait.",
}
BODY_REFUSALS = {413: "The body is too large.", 415: "The body is of an unknown type."}


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "annotation.api.authentication.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": "`Token KEY`"}


class OperationSchema(AutoSchema):
    @property
    def declared(self) -> Operation:
        return self.view.operations[self.method]  # type: ignore[attr-defined]

    def get_operation_id(self) -> str:
        return self.declared.handler.__name__

    def get_tags(self) -> list[str]:
        return [self.declared.tag]

    def get_summary(self) -> str:
        return self.declared.handler.__name__.replace("_", " ").capitalize()

    def get_description(self) -> str:  # type: ignore[override]
        rule = self.declared.rule
        needs = f"Least role: {rule.label.lower()}." if isinstance(rule, Role) else ""
        return f"{inspect.getdoc(self.declared.handler) or ''}\n\n{needs}".strip()

    def get_override_parameters(self) -> list[Any]:
        query = query_shape(self.declared)
        parameters: list[Any] = [query] if query().fields else []
        for name, choices in self.declared.options.get("choices", {}).items():
            parameters.append(OpenApiParameter(name, str, OpenApiParameter.PATH, enum=choices))
        if self.method != "GET" and not self.declared.options.get("secret"):
            described = "Any text of your own. A retry with the same key acts once, and gets the first answer again."
            text = {"type": "string", "maxLength": receipts.MAX_KEY_LENGTH}
            parameters.append(OpenApiParameter(receipts.HEADER, text, OpenApiParameter.HEADER, description=described))
        return parameters

    def get_request_serializer(self) -> Any:
        body = self.declared.options.get("body")
        if body is None:
            return None
        has_file = any(isinstance(field, serializers.FileField) for field in body().fields.values())
        return {"multipart/form-data" if has_file else JSONParser.media_type: body}

    def get_response_serializers(self) -> Any:
        options, status = self.declared.options, self.declared.status
        refusals = REFUSALS if self.method == "GET" else REFUSALS | BODY_REFUSALS
        responses: dict[Any, Any] = {code: OpenApiResponse(Error, refusals[code]) for code in sorted(refusals)}
        if options.get("download"):
            return {(status, "*/*"): OpenApiResponse(OpenApiTypes.BINARY, "The file.")} | responses
        shape = _page_shape(options["page"]) if "page" in options else options.get("returns")
        return {status: OpenApiResponse(shape, "Done.")} | responses

    def _is_list_view(self, serializer: Any = None) -> bool:
        return False

    def _map_serializer(self, serializer: Any, direction: Any, bypass_extensions: bool = False) -> Any:
        schema = super()._map_serializer(serializer, direction, bypass_extensions)
        return schema | {"additionalProperties": False} if isinstance(serializer, Input) else schema


@cache
def _page_shape(row: type[Output]) -> type[Output]:
    fields = {
        "count": serializers.IntegerField(help_text="Of all pages together."),
        "next": serializers.URLField(allow_null=True),
        "results": row(many=True),
    }
    return type(f"{row.__name__.removesuffix('Serializer')}Page", (Output,), fields)


@cache
def openapi() -> dict[str, Any]:
    return dict(SchemaGenerator().get_schema(public=True))
