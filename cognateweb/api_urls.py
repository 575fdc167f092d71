"""The REST API, under /api/v1/. Subjects stand in the order of the docs."""

from django.urls import path, register_converter

from annotation.accounts import api as accounts
from annotation.api import views
from annotation.api.endpoint import urls_of
from annotation.archive import api as archive
from annotation.detection.api import evaluation, proposals, runs
from annotation.exchange.api import exports, imports, spelling
from annotation.explore.api import comparisons, sources
from annotation.history import api as history
from annotation.jobs import api as jobs
from annotation.review.api import actions, evidence, judgments, sheets
from annotation.teams.api import discussion, people, publishing, rounds
from annotation.trees.api import curves, trees
from annotation.wordlists.api import datasets, words

SUBJECTS = [
    datasets.routes,
    imports.routes,
    exports.routes,
    jobs.routes,
    words.routes,
    sources.routes,
    spelling.routes,
    runs.routes,
    proposals.routes,
    evaluation.routes,
    judgments.routes,
    sheets.routes,
    evidence.routes,
    actions.routes,
    comparisons.routes,
    trees.routes,
    curves.routes,
    history.routes,
    people.routes,
    publishing.routes,
    rounds.routes,
    discussion.routes,
    archive.routes,
    accounts.routes,
]

register_converter(views.Anything, "anything")

urlpatterns = [
    *urls_of(*SUBJECTS),
    path("schema/", views.schema, name="api-schema"),
    path("docs/", views.docs, name="api-docs"),
    path("", views.docs, name="api-root"),
    path("<anything:rest>", views.unknown_address, name="api-unknown"),
]
