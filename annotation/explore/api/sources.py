from rest_framework import serializers

from annotation.access.models import Role
from annotation.api.fields import Input, Output, TextList
from annotation.api.routes import Call, Routes
from annotation.explore import bibliography

routes = Routes("Words")


class SourceSerializer(Output):
    key = serializers.CharField()
    bibtex = serializers.CharField()


class NewSources(Input):
    bibtex = serializers.CharField(help_text="One entry or many.")


class SourcesAdded(Output):
    added = TextList(help_text="Their keys.")


class SourceChange(Input):
    key = serializers.CharField()
    seen = serializers.CharField(help_text="The entry as you read it. If it has changed since, the answer is 409.")
    bibtex = serializers.CharField()


@routes.get("sources/", Role.VIEWER, page=SourceSerializer)
def list_sources(call: Call) -> list[bibliography.Source]:
    """The bibliography, whose keys forms, judgments and sets may cite."""
    return bibliography.sources_of(call.scope.dataset)


@routes.post("sources/", Role.ANNOTATOR, body=NewSources, returns=SourcesAdded, status=201)
def add_sources(call: Call) -> dict[str, list[str]]:
    """An entry that is there already, letter for letter, is passed over."""
    return {"added": bibliography.add_sources(call.scope, **call.body)}


@routes.patch("sources/", Role.CURATOR, body=SourceChange)
def correct_source(call: Call) -> None:
    bibliography.correct_source(call.scope, **call.body)
