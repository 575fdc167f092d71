from django.urls import include, path

from cognateweb.health import health

handler500 = "cognateweb.health.server_error"

urlpatterns = [
    path("healthz", health, name="health"),
    path("api/v1/", include("cognateweb.api_urls")),
    path("", include("annotation.accounts.urls")),
    path("", include("annotation.wordlists.urls")),
    path("", include("annotation.jobs.urls")),
    path("", include("annotation.archive.urls")),
    path("", include("annotation.review.urls")),
    path("", include("annotation.explore.urls")),
    path("", include("annotation.history.urls")),
    path("", include("annotation.detection.urls")),
    path("", include("annotation.exchange.urls")),
    path("", include("annotation.teams.urls")),
    path("", include("annotation.trees.urls")),
]
