from django.urls import path

from annotation.jobs import views

urlpatterns = [
    path("jobs/<int:job_id>/", views.job_page, name="job"),
    path("jobs/<int:job_id>/bar/", views.job_bar, name="job-bar"),
    path("jobs/<int:job_id>/cancel/", views.cancel, name="job-cancel"),
]
