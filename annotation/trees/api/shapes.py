"""What trees and curves have in common."""

from typing import Any

from rest_framework import serializers

from annotation.api.fields import Id, Input, Many, Output, Text, Username
from annotation.api.routes import Call
from annotation.exchange.api.exports import get_snapshot
from annotation.jobs.models import State
from annotation.trees.analyses import SUBGROUPS
from annotation.trees.changes import changes_of
from annotation.trees.models import Analysis
from engine.trees.settings import CHOICES, LIMITS, TreeSettings

REFERENCE_HELP = f"A tree's `id`, or `{SUBGROUPS}` for the dataset's own."


def choice(name: str) -> serializers.ChoiceField:
    meanings = "; ".join(f"`{value}`: {label}" for value, label in CHOICES[name].items())
    return serializers.ChoiceField(list(CHOICES[name]), required=False, help_text=meanings)


def number(name: str, help_text: str) -> serializers.IntegerField:
    least, most = LIMITS[name]
    return serializers.IntegerField(min_value=least, max_value=most, required=False, help_text=help_text)


def identifiers() -> Many:
    help_text = "Their identifiers in the uploaded file, or their names. By default, all."
    return Many(serializers.CharField(max_length=600), required=False, help_text=help_text)


class NewAnalysis(Input):
    name = Text(200)
    snapshot = Id(required=False, help_text="By default, the present state.")
    method = choice("method")
    characters = choice("characters")
    sets = choice("sets")
    detector = choice("detector")
    loans = choice("loans")
    doubt = choice("doubt")
    morphemes = choice("morphemes")
    languages = identifiers()
    concepts = identifiers()
    starts = number("starts", "RAxML's searches, or MrBayes's runs.")
    generations = number("generations", "Of each MrBayes run.")
    seed = number("seed", "The same seed gives the same result.")


class AnalysisSerializer(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    author = Username()
    created = serializers.DateTimeField()
    job = serializers.IntegerField(source="job_id", allow_null=True, help_text="For progress, errors and cancelling.")
    state = serializers.ChoiceField(State.values)
    snapshot = serializers.IntegerField(source="snapshot_id", allow_null=True)
    revision = serializers.IntegerField(allow_null=True, help_text="The dataset's, in what was read.")


class Findings(Output):
    report = serializers.DictField(help_text="The settings as they ran, counts, notes and the program's figures.")
    changed_concepts = serializers.IntegerField(
        help_text="Those in which the words, judgments or proposals that it read have changed since."
    )
    out_of_date = serializers.BooleanField(
        allow_null=True,
        help_text="Edits leave it false if a snapshot was chosen. Null where an earlier release recorded too little.",
    )


def start_arguments(call: Call, *others: str) -> dict[str, Any]:
    """The body as the services take it: all is a setting but the name, the snapshot and `others`."""
    body = dict(call.body)
    arguments = {name: body.pop(name) for name in ("name", *others) if name in body}
    if "snapshot" in body:
        arguments["snapshot"] = get_snapshot(call, body.pop("snapshot"))
    return arguments | {"settings": TreeSettings.from_json(body)}


def findings(call: Call, analysis: Analysis) -> dict[str, Any]:
    """The analysis as a dict, to which a handler adds what is particular to its kind."""
    changes = changes_of(call.scope, analysis)
    return vars(analysis) | {
        "author": analysis.author,
        "state": analysis.state,
        "changed_concepts": changes.count,
        "out_of_date": changes.out_of_date,
    }
