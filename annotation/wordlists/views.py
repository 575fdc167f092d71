from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.access.models import Role
from annotation.access.rules import member, signed_in
from annotation.access.scope import Scope, visible_datasets
from annotation.accounts.models import User
from annotation.detection.runs import latest_run
from annotation.history.selectors import edits_of
from annotation.jobs.models import ACTIVE, State
from annotation.jobs.services import visible_jobs
from annotation.review.models import Sheet, Status
from annotation.review.queue import Order, progress_of, queue_of
from annotation.wordlists import datasets
from annotation.wordlists.models import Layer, Origin


@signed_in
def home(request: HttpRequest, user: User) -> HttpResponse:
    own = list(visible_datasets(user).order_by("-pk"))
    sheets = Sheet.objects.filter(layer__dataset__in=own, layer__kind=Layer.Kind.TEAM, concept__removed=False)
    counts = sheets.values("layer__dataset").annotate(all=Count("pk"), done=Count("pk", filter=~Q(status=Status.OPEN)))
    progress = {row["layer__dataset"]: row for row in counts}
    return render(request, "wordlists/home.html", {"datasets": [(one, progress.get(one.pk)) for one in own]})


@member()
def overview(request: HttpRequest, scope: Scope) -> HttpResponse:
    dataset = scope.dataset
    jobs = visible_jobs(scope.user).filter(layer=scope.layer).exclude(run__automatic=True).order_by("-pk")
    if not dataset.ready and (importing := jobs.first()):
        return redirect("job", importing.pk)
    entries = queue_of(scope, Order.LIST)
    newest = jobs.first()
    context = {
        "jobs": [newest] if newest and newest.state == State.FAILED else jobs.filter(state__in=ACTIVE),
        "languages": dataset.languages.count(),
        "words": dataset.forms.count(),
        "progress": progress_of(scope.layer),
        "entries": entries,
        "expected": sum(entry.expected_corrections or 0 for entry in entries if entry.status == Status.OPEN),
        "run": latest_run(scope.layer),
        "edits": edits_of(scope)[:6],
        "layers": scope.layers.exclude(pk=scope.layer.pk),
        "warnings": Origin.objects.filter(dataset=dataset).values_list("warnings", flat=True).first(),
    }
    return render(request, "wordlists/overview.html", context)


@member(Role.OWNER)
@require_POST
def rename(request: HttpRequest, scope: Scope) -> HttpResponse:
    datasets.rename_dataset(scope, request.POST.get("name", ""))
    return redirect(scope.dataset)


@member(Role.OWNER)
@require_POST
def delete(request: HttpRequest, scope: Scope) -> HttpResponse:
    datasets.delete_dataset(scope)
    messages.info(request, f"Deleted {scope.dataset.name}. For 30 days it can be brought back from the link below.")
    return redirect("home")
