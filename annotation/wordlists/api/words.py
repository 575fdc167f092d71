"""Languages, concepts and forms."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from annotation.access.models import Role
from annotation.api.fields import (
    Extra,
    Id,
    Ids,
    Input,
    Output,
    Row,
    Strings,
    Text,
    TextList,
    Version,
    VersionSeen,
)
from annotation.api.routes import Call, Routes
from annotation.review.models import Judgment, in_layer
from annotation.wordlists import concepts, languages, words
from annotation.wordlists.models import Concept, Form, Language
from annotation.wordlists.ordering import language_order

routes = Routes("Words")


class NameFilter(Input):
    identifier = serializers.CharField(required=False)
    name = serializers.CharField(required=False)


class LanguageSerializer(Row):
    name = serializers.CharField()
    glottocode = serializers.CharField()
    group = serializers.CharField()
    extra = Extra()


class LanguageFilter(NameFilter):
    glottocode = serializers.CharField(required=False)
    group = serializers.CharField(required=False)


class NewLanguage(Input):
    name = serializers.CharField()
    glottocode = Text()
    group = Text()


class LanguageChange(NewLanguage):
    name = serializers.CharField(required=False)
    version = Version()


class LanguageOrder(Output):
    order = serializers.ListField(child=serializers.IntegerField())
    revision = serializers.IntegerField()


class NewLanguageOrder(Input):
    order = Ids(allow_null=True, help_text="Every language. Null orders them by group and similarity.")
    revision = Version(help_text="The dataset's, when you read the languages.")


class ConceptSerializer(Row):
    name = serializers.CharField()
    concepticon_id = serializers.CharField()
    extra = Extra()


class ConceptFilter(NameFilter):
    concepticon_id = serializers.CharField(required=False)


class NewConcept(Input):
    name = serializers.CharField()
    concepticon_id = Text()


class ConceptChange(NewConcept):
    name = serializers.CharField(required=False)
    version = Version()


class FormSerializer(Row):
    language = serializers.IntegerField(source="language_id")
    concept = serializers.IntegerField(source="concept_id")
    text = serializers.CharField()
    segments = TextList()
    guessed = serializers.BooleanField(help_text="The segments were cut from a spelling that may not be phonetic.")
    stale = serializers.BooleanField(help_text="The text has changed, and the segments could not follow.")
    note = serializers.CharField()
    sources = TextList()
    extra = Extra()


class FormFilter(Input):
    language = Id(required=False)
    concept = Id(required=False)
    identifier = serializers.CharField(required=False)
    text = serializers.CharField(required=False)
    judged = serializers.BooleanField(required=False, help_text="Whether it has a judgment in the layer.")


class NewForm(Input):
    language = Id(source="language_id")
    concept = Id(source="concept_id")
    text = serializers.CharField()
    segments = Strings(required=False, help_text="By default, the text is segmented.")
    note = Text()


class FormChange(VersionSeen):
    text = serializers.CharField(required=False)
    segments = Strings(required=False)
    stale = serializers.BooleanField(required=False, help_text="False says that the segments fit the text.")
    note = Text()
    sources = Strings(required=False)


@routes.get("languages/", Role.VIEWER, query=LanguageFilter, page=LanguageSerializer)
def list_languages(call: Call) -> QuerySet[Language]:
    return call.scope.dataset.languages.filter(**call.query)


@routes.post("languages/", Role.ANNOTATOR, body=NewLanguage, returns=LanguageSerializer, status=201)
def add_language(call: Call) -> Language:
    return languages.add_language(call.scope, **call.body)


@routes.get("languages/order/", Role.VIEWER, returns=LanguageOrder)
def get_language_order(call: Call) -> dict[str, Any]:
    """As the pages show them."""
    return {"order": list(language_order(call.scope.dataset)), "revision": call.scope.dataset.revision}


@routes.put("languages/order/", Role.ANNOTATOR, body=NewLanguageOrder, returns=LanguageOrder)
def order_languages(call: Call) -> dict[str, Any]:
    languages.arrange_languages(call.scope, **call.body)
    return get_language_order(call)


@routes.get("languages/<int:language_id>/", Role.VIEWER, returns=LanguageSerializer)
def get_language(call: Call, language_id: int) -> Language:
    return get_object_or_404(call.scope.dataset.languages, pk=language_id)


@routes.patch("languages/<int:language_id>/", Role.ANNOTATOR, body=LanguageChange, returns=LanguageSerializer)
def correct_language(call: Call, language_id: int) -> Language:
    return languages.correct_language(call.scope, language_id, **call.body)


@routes.delete("languages/<int:language_id>/", Role.ANNOTATOR, query=VersionSeen)
def remove_language(call: Call, language_id: int) -> None:
    """With its words. It can be undone."""
    languages.remove_language(call.scope, language_id, **call.query)


@routes.get("concepts/", Role.VIEWER, query=ConceptFilter, page=ConceptSerializer)
def list_concepts(call: Call) -> QuerySet[Concept]:
    return call.scope.dataset.concepts.filter(**call.query)


@routes.post("concepts/", Role.ANNOTATOR, body=NewConcept, returns=ConceptSerializer, status=201)
def add_concept(call: Call) -> Concept:
    return concepts.add_concept(call.scope, **call.body)


@routes.get("concepts/<int:concept_id>/", Role.VIEWER, returns=ConceptSerializer)
def get_concept(call: Call, concept_id: int) -> Concept:
    return get_object_or_404(call.scope.dataset.concepts, pk=concept_id)


@routes.patch("concepts/<int:concept_id>/", Role.ANNOTATOR, body=ConceptChange, returns=ConceptSerializer)
def correct_concept(call: Call, concept_id: int) -> Concept:
    return concepts.correct_concept(call.scope, concept_id, **call.body)


@routes.delete("concepts/<int:concept_id>/", Role.ANNOTATOR, query=VersionSeen)
def remove_concept(call: Call, concept_id: int) -> None:
    """With its words. It can be undone."""
    concepts.remove_concept(call.scope, concept_id, **call.query)


@routes.get("forms/", Role.VIEWER, query=FormFilter, page=FormSerializer)
def list_forms(call: Call) -> QuerySet[Form]:
    judgments = Judgment.all_objects.filter(in_layer(call.scope.layer.pk), form=OuterRef("pk"), removed=False)
    return call.scope.dataset.forms.alias(judged=Exists(judgments)).filter(**call.query)


@routes.post("forms/", Role.ANNOTATOR, body=NewForm, returns=FormSerializer, status=201)
def add_form(call: Call) -> Form:
    """For many words, import a file into the dataset."""
    return words.add_form(call.scope, **call.body)


@routes.get("forms/<int:form_id>/", Role.VIEWER, returns=FormSerializer)
def get_form(call: Call, form_id: int) -> Form:
    return get_object_or_404(call.scope.dataset.forms, pk=form_id)


@routes.patch("forms/<int:form_id>/", Role.ANNOTATOR, body=FormChange, returns=FormSerializer)
def correct_form(call: Call, form_id: int) -> Form:
    """It keeps its judgments. Segments that spelt out the old text follow the new one; others stay, marked `stale`."""
    return words.correct_form(call.scope, form_id, **call.body)


@routes.delete("forms/<int:form_id>/", Role.ANNOTATOR, query=VersionSeen)
def remove_form(call: Call, form_id: int) -> None:
    words.remove_form(call.scope, form_id, **call.query)
