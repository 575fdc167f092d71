from django.urls import include, path

from annotation.history import views

history = [
    path("", views.dataset_history, name="history"),
    path("concepts/<int:subject_id>/", views.subject_history, {"kind": "concept"}, name="history-concept"),
    path("words/<int:subject_id>/", views.subject_history, {"kind": "word"}, name="history-word"),
    path("sets/<int:subject_id>/", views.subject_history, {"kind": "set"}, name="history-set"),
    path("edits/<int:number>/", views.one_edit, name="history-edit"),
    path("edits/<int:number>/undo/", views.undo, name="history-undo"),
    path("restore/<slug:kind>/<int:subject_id>/<int:number>/", views.restore, name="history-restore"),
]

urlpatterns = [path("datasets/<int:dataset_id>/history/", include(history))]
