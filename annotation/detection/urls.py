from django.urls import path

from annotation.detection import views

urlpatterns = [
    path("datasets/<int:dataset_id>/propose/", views.propose, name="propose"),
]
