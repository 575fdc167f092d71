"""What the site says of itself when its database is well, and when it is not."""

import sys

from django.db.models import Min
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views import defaults
from django.views.decorators.cache import never_cache

from annotation.access.rules import public
from annotation.errors import OUTAGES, UNAVAILABLE
from annotation.jobs.models import Job, Queue, State
from cognateweb.middleware import plain_refusal


@public
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Well as long as the database answers. The waits tell a monitor when workers are missing."""
    try:
        queued = Job.objects.filter(state=State.QUEUED)
        oldest = dict(queued.values_list("queue").annotate(Min("created")))
    except OUTAGES:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    now = timezone.now()
    waits = {queue: round((now - oldest.get(queue, now)).total_seconds()) for queue in Queue.values}
    return JsonResponse({"status": "ok", "seconds_waiting": waits})


def server_error(request: HttpRequest) -> HttpResponse:
    """An outage gets a 503, on which the concept page sends its edit again."""
    if not isinstance(sys.exception(), OUTAGES):
        return defaults.server_error(request)
    response = plain_refusal(request, 503, UNAVAILABLE)
    response.headers["Retry-After"] = "5"
    return response
