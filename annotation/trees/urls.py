from django.urls import include, path

from annotation.trees import views

trees = [
    path("", views.tree_list, name="trees"),
    path("new/", views.start_tree, name="tree-start"),
    path("reference/", views.add_reference, name="tree-reference"),
    path("<int:tree_id>/", views.tree, name="tree"),
    path("<int:tree_id>/branch/", views.branch, name="tree-branch"),
    path("<int:tree_id>/compare/", views.comparison, name="tree-comparison"),
    path("<int:tree_id>/files/<slug:file_name>/", views.download, name="tree-file"),
    path("<int:tree_id>/change/", views.change, name="tree-change"),
    path("<int:tree_id>/delete/", views.delete, name="tree-delete"),
    path("<int:tree_id>/log/", views.log, name="tree-log"),
    path("curves/", views.curve_list, name="curves"),
    path("curves/new/", views.start_curve, name="curve-start"),
    path("curves/<int:curve_id>/", views.curve, name="curve"),
    path("curves/<int:curve_id>/files/<slug:file_name>/", views.download_curve, name="curve-file"),
]

urlpatterns = [path("datasets/<int:dataset_id>/trees/", include(trees))]
