"""Declaring operations. One declaration gives an operation its access rule, its checks and its place in the schema."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypedDict, Unpack

from rest_framework.request import Request

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.api.fields import Input, Output

DATASET = "datasets/<int:dataset_id>/"

Handler = Callable[..., Any]


@dataclass(slots=True)
class Call:
    """What a handler is given, besides the ids in its address."""

    request: Request
    user: User
    query: dict[str, Any] = field(default_factory=dict)
    body: dict[str, Any] = field(default_factory=dict)
    scope: Scope = field(init=False)  # set where the rule is a role


class Options(TypedDict, total=False):
    choices: dict[str, list[str]]  # for the schema: what each word in its address may be
    query: type[Input]
    body: type[Input]
    returns: type[Output]  # of what the handler returns; with none of the next three either, the answer is 204
    page: type[Output]  # of each row of the queryset or list that the handler returns
    download: bool  # the handler returns a response that holds a file
    status: int
    starts_job: bool  # it counts towards the limit on jobs
    secret: bool  # its answer must not be stored for a retry
    current: Handler  # the GET whose answer goes with a conflict, if not that of the same address


@dataclass(frozen=True, slots=True, eq=False)
class Operation:
    handler: Handler
    rule: Role | str
    tag: str
    options: Options

    @property
    def status(self) -> int:
        has_content = self.options.keys() & {"returns", "page", "download"}
        return self.options.get("status", 200 if has_content else 204)


class Routes:
    """One subject's operations, by address and method. A handler's docstring describes it in the schema."""

    def __init__(self, tag: str, prefix: str = DATASET) -> None:
        self.tag, self.prefix = tag, prefix
        self.operations: dict[str, dict[str, Operation]] = {}

    def get(self, route: str, rule: Role | str, **options: Unpack[Options]) -> Callable[[Handler], Handler]:
        return self._adding("GET", route, rule, options)

    def post(self, route: str, rule: Role | str, **options: Unpack[Options]) -> Callable[[Handler], Handler]:
        return self._adding("POST", route, rule, options)

    def put(self, route: str, rule: Role | str, **options: Unpack[Options]) -> Callable[[Handler], Handler]:
        return self._adding("PUT", route, rule, options)

    def patch(self, route: str, rule: Role | str, **options: Unpack[Options]) -> Callable[[Handler], Handler]:
        return self._adding("PATCH", route, rule, options)

    def delete(self, route: str, rule: Role | str, **options: Unpack[Options]) -> Callable[[Handler], Handler]:
        return self._adding("DELETE", route, rule, options)

    def _adding(self, method: str, route: str, rule: Role | str, options: Options) -> Callable[[Handler], Handler]:
        def add(handler: Handler) -> Handler:
            operation = Operation(handler, rule, self.tag, options)
            self.operations.setdefault(self.prefix + route, {})[method] = operation
            handler.operation = operation  # type: ignore[attr-defined]
            return handler

        return add
