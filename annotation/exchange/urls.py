from django.urls import include, path

from annotation.exchange.views import exporting, importing, sounds

in_dataset = [
    path("export/", exporting.exports_page, name="exports"),
    path("export/file/", exporting.download, name="export"),
    path("snapshots/", exporting.new_snapshot, name="snapshot-take"),
    path("import/", importing.add_file, name="add-file"),
    path("import/<int:upload_id>/", importing.update_preview, name="update-preview"),
    path("import/undo/<int:edit_id>/", importing.undo_import, name="import-undo"),
    path("spelling/", sounds.report, name="unknown-sounds"),
    path("spelling/<int:language_id>/", sounds.profile_page, name="profile"),
    path("spelling/<int:language_id>/preview/", sounds.profile_preview, name="profile-preview"),
    path("spelling/<int:language_id>/file/", sounds.profile_file, name="profile-file"),
]

urlpatterns = [
    path("uploads/", importing.upload, name="upload"),
    path("uploads/demo/", importing.demo, name="demo"),
    path("uploads/<int:upload_id>/", importing.import_preview, name="import-preview"),
    path("datasets/<int:dataset_id>/", include(in_dataset)),
]
