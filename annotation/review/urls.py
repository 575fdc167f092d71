from django.urls import include, path

from annotation.review import panels, views

concept = [
    path("", views.concept, name="concept"),
    path("act/", views.act, name="concept-act"),
    path("pulse/", views.pulse, name="concept-pulse"),
    path("evidence/", panels.evidence, name="concept-evidence"),
    path("heat-map/", panels.heat_map, name="concept-heat-map"),
    path("dialog/<slug:name>/", panels.dialog, name="concept-dialog"),
]

urlpatterns = [
    path("datasets/<int:dataset_id>/review/", views.start, name="review"),
    path("datasets/<int:dataset_id>/review/queue/", views.queue, name="review-queue"),
    path("datasets/<int:dataset_id>/review/certain/", views.accept_certain, name="accept-certain"),
    path("datasets/<int:dataset_id>/concepts/<int:concept_id>/", include(concept)),
]
