"""A client of the REST API, for tests. It holds every answer against the OpenAPI schema."""

import re
from functools import cache

from jsonschema_rs import Draft202012Validator
from rest_framework.test import APIClient

from annotation.accounts.services import create_token
from annotation.api.schema import openapi


class Api:
    """`api.get("forms/", concept=3)` asks within the scope's dataset; a path with a leading slash, from /api/v1."""

    def __init__(self, scope, *, read_only=False):
        self.base = f"/api/v1/datasets/{scope.dataset.pk}/"
        self.client = APIClient()
        self.client.credentials(HTTP_AUTHORIZATION=f"Token {create_token(scope.user, 'test', read_only=read_only)}")

    def send(self, method, path, body=None, **options):
        url = f"/api/v1{path}" if path.startswith("/") else self.base + path
        has_file = isinstance(body, dict) and "file" in body
        return getattr(self.client, method)(url, body, format="multipart" if has_file else "json", **options)

    def get(self, path, status=200, **query):
        return _checked(self.send("get", path, query), status)

    def rows(self, path, **query):
        return self.get(path, **query)["results"]

    def post(self, path, status=None, **body):
        return _checked(self.send("post", path, body), status)

    def put(self, path, status=None, **body):
        return _checked(self.send("put", path, body), status)

    def patch(self, path, status=None, **body):
        return _checked(self.send("patch", path, body), status)

    def delete(self, path, status=None, **query):
        return _checked(self.send("delete", path, query_params=query), status)


def _checked(response, status):
    """The JSON or the file's bytes, after the status given or else any success."""
    content = response.getvalue()
    assert response.status_code == status if status else response.status_code < 300, (response.status_code, content)
    if response.get("Content-Type") != "application/json" or not content:
        return content
    method = response.request["REQUEST_METHOD"].lower()
    if validator := _validator(response.resolver_match.route, method, response.status_code):
        validator.validate(response.json())
    return response.json()


@cache
def _validator(route, method, status):
    """None for a file, and for an address or method that the API does not have."""
    operation = openapi()["paths"].get("/" + re.sub(r"<\w+:(\w+)>", r"{\1}", route), {}).get(method)
    described = operation and operation["responses"][str(status)]["content"].get("application/json")
    return described and Draft202012Validator(described["schema"] | {"components": openapi()["components"]})
