from django.urls import path

from annotation.archive import views

urlpatterns = [
    path("archives/", views.archives, name="archives"),
    path("deleted/<int:deleted_id>/bring-back/", views.bring_back, name="dataset-bring-back"),
    path("datasets/<int:dataset_id>/archive/", views.download, name="archive-download"),
]
