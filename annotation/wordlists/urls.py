from django.urls import path

from annotation.wordlists import views

urlpatterns = [
    path("", views.home, name="home"),
    path("datasets/<int:dataset_id>/", views.overview, name="dataset"),
    path("datasets/<int:dataset_id>/rename/", views.rename, name="dataset-rename"),
    path("datasets/<int:dataset_id>/delete/", views.delete, name="dataset-delete"),
]
