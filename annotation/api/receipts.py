"""Safe retries: a write that is repeated with the same key acts once, and gets the first answer again."""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from typing import Any

import orjson
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotation.api.media import to_json
from annotation.api.models import Receipt
from annotation.api.routes import Call
from annotation.errors import Conflict
from engine.errors import InputError

HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 200
KEPT_FOR = timedelta(days=7)


def once(call: Call, key: str, write: Callable[[], Any]) -> tuple[Any, bool]:
    """The answer, and whether it is a stored one. A refused write leaves no receipt, so its key can be used again."""
    if len(key) > MAX_KEY_LENGTH or not key.isprintable():
        raise InputError(f"{HEADER} may have up to {MAX_KEY_LENGTH} printable characters.")
    fingerprint = _fingerprint(call)
    with transaction.atomic():
        # A retry that overtakes the first request waits here, on the unique key, until that one has ended.
        receipt, new = Receipt.objects.get_or_create(user=call.user, key=key, defaults={"fingerprint": fingerprint})
        if receipt.fingerprint != fingerprint:
            raise Conflict(f"This {HEADER} has been used for a different request.")
        if new:
            receipt.answer = to_json(write())
            receipt.save()
    return orjson.loads(receipt.answer or b"null"), not new


def _fingerprint(call: Call) -> str:
    """Of what the request says and not of its bytes, since each multipart body has a boundary of its own."""
    said = [call.request.method, call.request.get_full_path(), call.body]
    options = orjson.OPT_SORT_KEYS | orjson.OPT_NON_STR_KEYS
    return hashlib.sha256(orjson.dumps(said, default=_describe_file, option=options)).hexdigest()


def _describe_file(file: UploadedFile) -> list[str | None]:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return [file.name, digest.hexdigest()]
