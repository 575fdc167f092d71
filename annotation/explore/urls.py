from django.urls import include, path

from annotation.explore.views import bibliography, checks, correspondences, dialogs, languages, sets, words

pages = [
    path("words/", words.words, name="words"),
    path("words/<int:form_id>/edit/", dialogs.edit_word, name="word-edit"),
    path("words/segments/", dialogs.preview_segments, name="word-segments"),
    path("languages/", languages.languages, name="languages"),
    path("languages/add/", dialogs.add_language, name="language-add"),
    path("languages/arrange/", languages.arrange, name="languages-arrange"),
    path("languages/<int:language_id>/", languages.language, name="language"),
    path("languages/<int:language_id>/edit/", dialogs.edit_language, name="language-edit"),
    path("languages/<int:language_id>/add/<int:concept_id>/", dialogs.add_word, name="word-add"),
    path("concepts/", words.concepts, name="concepts"),
    path("concepts/add/", dialogs.add_concept, name="concept-add"),
    path("concepts/<int:concept_id>/edit/", dialogs.edit_concept, name="concept-edit"),
    path("sets/", sets.set_list, name="sets"),
    path("sets/<int:set_id>/", sets.one_set, name="set"),
    path("sets/<int:set_id>/describe/", sets.describe, name="set-describe"),
    path("sets/<int:set_id>/link/", sets.link, name="set-link"),
    path("correspondences/", correspondences.pair, name="correspondences"),
    path("patterns/", correspondences.patterns, name="patterns"),
    path("patterns/words/", correspondences.pattern, name="pattern"),
    path("shared/", languages.shared_cognates, name="shared-cognates"),
    path("checks/", checks.checks, name="checks"),
    path("bibliography/", bibliography.bibliography, name="bibliography"),
    path("bibliography/add/", bibliography.add, name="source-add"),
    path("bibliography/correct/", bibliography.correct, name="source-correct"),
]

urlpatterns = [path("datasets/<int:dataset_id>/", include(pages))]
