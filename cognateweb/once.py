"""Every form acts once, however often it is sent: a repeat gets the first one's answer."""

import time
from typing import cast

import orjson
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac
from django_htmx.http import HttpResponseClientRefresh

from annotation.accounts.models import User
from annotation.api import receipts
from annotation.api.models import Receipt
from cognateweb.middleware import View, plain_refusal

WAIT_SECONDS = 60  # for a first request that is still being answered
KEPT_HEADERS = ("Location", "HX-Redirect", "HX-Trigger")


def acting_once(get_response: View) -> View:
    """A view that has acted answers with a redirect, 201 or 204. After any other answer, the form may be sent again."""

    def respond(request: HttpRequest) -> HttpResponse:
        key = _key_of(request)
        if key is None:
            return get_response(request)
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            receipt, is_first = Receipt.objects.get_or_create(user=cast(User, request.user), key=key)
            if is_first:
                break
            if receipt.answer:
                return _repeated(request, *orjson.loads(receipt.answer))
            if time.monotonic() > deadline:
                return plain_refusal(request, 409, "That was sent before. Reload the page to see what became of it.")
            time.sleep(0.05)
        response = get_response(request)
        if response.status_code in (201, 204, 302):
            headers = {name: response.headers[name] for name in KEPT_HEADERS if name in response.headers}
            Receipt.objects.filter(pk=receipt.pk).update(answer=orjson.dumps([response.status_code, headers]))
        else:
            receipt.delete()
        return response

    return respond


def _key_of(request: HttpRequest) -> str | None:
    """Of one filling of one form. The token is masked anew for each page, so it serves where no script gives a key."""
    if request.method != "POST" or request.path.startswith("/api/"):
        return None
    sender = request.headers.get(receipts.HEADER) or request.POST.get("csrfmiddlewaretoken")
    if not sender or not request.user.is_authenticated:
        return None
    files = [(file.name, file.size) for _, given in request.FILES.lists() for file in given]
    said = orjson.dumps([sender, request.get_full_path(), list(request.POST.lists()), files])
    return salted_hmac("form", said, algorithm="sha256").hexdigest()


def _repeated(request: HttpRequest, status: int, headers: dict[str, str]) -> HttpResponse:
    """What a 201 showed may have been a secret, and is not kept."""
    if headers:
        return HttpResponse(status=status, headers=headers)
    if "HX-Request" not in request.headers:
        return plain_refusal(request, 409, "That has been done already.")
    messages.info(request, "That had been done already. A link or token that you did not get to see must be made anew.")
    return HttpResponseClientRefresh()
