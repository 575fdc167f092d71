from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotation.access.rules import signed_in
from annotation.accounts.models import User
from annotation.jobs.models import State
from annotation.jobs.services import cancel_job, visible_jobs


@signed_in
def job_page(request: HttpRequest, user: User, job_id: int) -> HttpResponse:
    """Waits for a job, then leads on to the `url` of its result, or else to its dataset."""
    job = get_object_or_404(visible_jobs(user), pk=job_id)
    if job.state == State.DONE:
        return redirect(job.result.get("url") or job.dataset or "home")
    return render(request, "jobs/job.html", {"job": job})


@signed_in
def job_bar(request: HttpRequest, user: User, job_id: int) -> HttpResponse:
    job = get_object_or_404(visible_jobs(user), pk=job_id)
    if job.state == State.DONE:
        return HttpResponseClientRefresh()
    return render(request, "jobs/_bar.html", {"job": job})


@signed_in
@require_POST
def cancel(request: HttpRequest, user: User, job_id: int) -> HttpResponse:
    cancel_job(get_object_or_404(visible_jobs(user), pk=job_id), user)
    return HttpResponseClientRefresh()
