"""Checking an archive's values, which anyone may have written, against the fields that they are meant for."""

import re
import zlib
from base64 import b64decode
from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.db import models

from engine.formats import limits

Check = Callable[[Any], Any]

LARGEST = 2**31 - 1
SPAN = re.compile(r"(\d{1,3}( \d{1,3})*)?", re.ASCII)
# What the items of JSON lists are, by the field's name.
ITEMS = {"sources": str, "warnings": str, "branch_order": str, "ignored_columns": int, "profile": list, "changes": dict}


def check_for(field: "models.Field[Any, Any]") -> Check:
    """A function that gives back the value as the model holds it, or raises ValueError."""
    check = _check_by_type(field)
    choices = {value for value, _ in field.flatchoices}

    def checked(value: Any) -> Any:
        if value is None and field.null:
            return None
        if choices:
            require(value in choices, f"an unknown {field.name}")
        return check(value)

    return checked


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


def _check_by_type(field: "models.Field[Any, Any]") -> Check:
    match field:
        case models.BooleanField():
            return _such_that(field, lambda value: type(value) is bool)
        case models.PositiveBigIntegerField() | models.BigIntegerField():
            return _such_that(field, lambda value: type(value) is int and 0 <= value < 10**16)
        case models.IntegerField():
            return _such_that(field, lambda value: type(value) is int and abs(value) < LARGEST // 2)
        case models.FloatField():
            return _such_that(field, lambda value: type(value) in (int, float))
        case models.DateTimeField():
            return _moment
        case models.BinaryField():
            return _packed if field.name == "content" else b64decode
        case models.JSONField():
            return _such_that(field, lambda value: _has_shape(field.name, value))
    if field.name == "span":
        return _such_that(field, SPAN.fullmatch)
    longest = field.max_length or LARGEST
    return _such_that(field, lambda value: type(value) is str and len(value) <= longest and "\0" not in value)


def _such_that(field: "models.Field[Any, Any]", holds: Callable[[Any], object]) -> Check:
    def check(value: Any) -> Any:
        if not holds(value):
            raise ValueError(f"a wrong value for {field.name}")
        return value

    return check


def _has_shape(name: str, value: Any) -> bool:
    if name in ITEMS:
        return type(value) is list and all(type(item) is ITEMS[name] for item in value)
    return type(value) is dict


def _moment(value: str) -> datetime:
    moment = datetime.fromisoformat(value)
    require(moment.tzinfo and 1970 < moment.year < 9999, "a wrong date")
    return moment


def _packed(value: str) -> bytes:
    """A snapshot's content, which every export of it unpacks."""
    blob, unpacker = b64decode(value), zlib.decompressobj()
    unpacker.decompress(blob, min(limits.UNPACKED_BYTES, 1000 * len(blob)))
    require(unpacker.eof, "a snapshot that is cut short or too large")
    return blob
