from django.urls import path

from annotation.detection import views

urlpatterns = [
    path("datasets/<int:dataset_id>/propose/", views.propose, name="propose"),
    path("datasets/<int:dataset_id>/runs/", views.run_list, name="runs"),
    path("datasets/<int:dataset_id>/runs/new/", views.new_run, name="new-run"),
    path("datasets/<int:dataset_id>/runs/compare/", views.compare_methods, name="compare-methods"),
    path("datasets/<int:dataset_id>/runs/evaluate/", views.evaluate_runs, name="evaluate-runs"),
    path("datasets/<int:dataset_id>/runs/<int:run_id>/", views.run_page, name="run"),
    path("datasets/<int:dataset_id>/runs/<int:run_id>/preview/", views.run_preview, name="run-preview"),
    path("datasets/<int:dataset_id>/runs/<int:run_id>/regroup/", views.regroup_run, name="regroup-run"),
    path("datasets/<int:dataset_id>/runs/<int:run_id>/remove/", views.remove_run, name="remove-run"),
]
