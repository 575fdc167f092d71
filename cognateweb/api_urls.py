"""The REST API, under /api/v1/. Subjects stand in the order of the docs."""

from django.urls import path

from annotation.api import views
from annotation.api.endpoint import urls_of
from annotation.jobs import api as jobs

urlpatterns = [
    *urls_of(jobs.routes),
    path("schema/", views.schema, name="api-schema"),
    path("docs/", views.docs, name="api-docs"),
    path("", views.docs, name="api-root"),
    path("<path:rest>", views.unknown_address, name="api-unknown"),
]
