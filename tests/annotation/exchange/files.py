from django.core.files.base import ContentFile

from annotation.access.scope import open_scope
from annotation.exchange.imports import start_import
from annotation.exchange.updates import Choices, start_update
from annotation.exchange.uploads import keep_upload
from tests.site import finish_jobs


def uploaded(user, content, dataset=None):
    return keep_upload(
        user, ContentFile(content if isinstance(content, bytes) else content.encode(), "list.csv"), dataset
    )


def imported(user, content, **choices):
    scope, job = start_import(uploaded(user, content), **choices)
    assert finished(job).state == "done", job.error
    return open_scope(user, scope.dataset.pk)


def added(scope, content, **choices):
    return finished(start_update(scope, uploaded(scope.user, content, scope.dataset), choices=Choices(**choices)))


def finished(job):
    finish_jobs()
    job.refresh_from_db()
    return job
