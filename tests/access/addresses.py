"""Every address of the site and the API, and how to send a sensible request to each."""

import re
from dataclasses import dataclass
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from annotation.accounts.services import create_token

PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
WRITE = re.compile(r'INSERT|DELETE|UPDATE (?!"accounts_token")')  # using a token notes the time
# Where a parameter's name does not say what it stands for.
MEANINGS = {
    ("api-get-branch", "number"): "branch",
    ("concept-dialog", "name"): "dialog",
    ("history-concept", "subject_id"): "concept_id",
    ("history-word", "subject_id"): "form_id",
    ("history-set", "subject_id"): "set_id",
    ("history-restore", "subject_id"): "set_id",
    ("history-restore", "kind"): "subject",
    ("history-restore", "number"): "moment",
    ("import-preview", "upload_id"): "own_upload_id",
    ("tree-file", "name"): "tree_file",
    ("curve-file", "name"): "tree_file",
}


@dataclass(frozen=True)
class Address:
    name: str
    route: str
    method: str
    rule: object
    operation: object  # of the API; None for a page

    def __str__(self):
        return f"{self.method} /{self.route}"

    @property
    def parameters(self):
        """What each parameter in its path stands for."""
        return {name: MEANINGS.get((self.name, name), name) for name in PARAMETER.findall(self.route)}

    @property
    def in_dataset(self):
        return "dataset_id" in self.parameters

    def path(self, ids):
        unknown = set(self.parameters.values()) - ids.keys()
        assert not unknown, f"{self} needs a sample {unknown} from tests/access/samples.py"
        return reverse(self.name, kwargs={name: ids[meaning] for name, meaning in self.parameters.items()})


def addresses(patterns=None, prefix=""):
    """A page has one rule, and is tried with GET and POST. The API has a rule for each method."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from addresses(pattern.url_patterns, route)
            continue
        view = pattern.callback
        rules = getattr(view, "rules", None) or dict.fromkeys(("GET", "POST"), getattr(view, "rule", None))
        operations = getattr(getattr(view, "cls", None), "operations", {})
        yield from (
            Address(pattern.name, route, method, rule, operations.get(method)) for method, rule in rules.items()
        )


class Visitor:
    """A person with a session and a token, or nobody. Nothing that they do is kept."""

    def __init__(self, user=None):
        self.client, self.headers = Client(raise_request_exception=False), {}
        if user:
            self.client.force_login(user)
            self.headers = {"Authorization": f"Token {create_token(user, 'walk')}"}
        self.cookies = self.client.cookies.output(header="")

    def send(self, address, ids, fields, *, layer=None, optional=False, on_write=None):
        """`ids` fill the path. Of `fields`, it sends those that are needed or, with `optional`, all that fit.

        If the request writes and succeeds, `on_write` is called before that is rolled back.
        """
        query, body = _for_api(address, fields, optional) if address.operation else _for_page(address, fields, optional)
        if layer and address.in_dataset:
            query["layer"] = layer
        url = f"{address.path(ids)}?{urlencode(query, doseq=True)}"
        options = {"data": body} if body else {}
        if address.operation:
            options["headers"] = self.headers
            if "file" not in body and address.method != "GET":
                options["content_type"] = "application/json"
        self.client.cookies = SimpleCookie(self.cookies)
        statements = []

        def note(execute, sql, *rest):
            statements.append(sql)
            return execute(sql, *rest)

        with transaction.atomic():
            with connection.execute_wrapper(note):
                response = getattr(self.client, address.method.lower())(url, **options)
                response.body = response.getvalue()
            if on_write and response.status_code < 400 and any(map(WRITE.match, statements)):
                on_write()
            transaction.set_rollback(True)
        return response


def _for_page(address, fields, optional):
    plain = {name: value for name, value in fields.items() if not isinstance(value, dict | list)}
    query = plain if optional else {name: plain[name] for name in ("row", "seen", "q", "left", "right", "key")}
    return query, plain if address.method == "POST" else {}


def _for_api(address, fields, optional):
    shapes = (address.operation.options.get(part) for part in ("query", "body"))
    return (_fill(shape(), fields, optional) if shape else {} for shape in shapes)


def _fill(serializer, fields, optional):
    filled = {}
    for name, field in serializer.fields.items():
        if not (field.required or optional):
            continue
        if hasattr(child := getattr(field, "child", None), "fields"):
            filled[name] = [_fill(child, fields, optional=False)]
        elif name == "file":
            filled[name] = ContentFile(b"Concept,Danish\nhand,hon\n", "list.csv")
        elif name in fields:
            filled[name] = [fields[name]] if child and not isinstance(fields[name], list | dict) else fields[name]
    return filled
