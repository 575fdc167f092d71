from dataclasses import fields
from typing import Any

from django import forms

from annotation.access.scope import Scope
from annotation.exchange.models import Snapshot
from annotation.exchange.snapshots import snapshots_of
from annotation.trees.analyses import comparable, plain_languages
from engine.errors import InputError
from engine.trees.settings import CHOICES, LIMITS, TreeSettings

DEFAULTS = TreeSettings()


def _choice(name: str, label: str, default: str = "", **options: Any) -> forms.ChoiceField:
    choices = ([("", default)] if default else []) + list(CHOICES[name].items())
    return forms.ChoiceField(label=label, choices=choices, initial=getattr(DEFAULTS, name), required=False, **options)


def _number(name: str, label: str, help_text: str = "") -> forms.IntegerField:
    least, most = LIMITS[name]
    initial = getattr(DEFAULTS, name)
    return forms.IntegerField(
        label=label, help_text=help_text, min_value=least, max_value=most, initial=initial, required=False
    )


class TreeForm(forms.Form):
    method = _choice("method", "Method")
    characters = _choice("characters", "Characters", help_text="What RAxML and MrBayes read.")
    name = forms.CharField(label="Name", required=False, max_length=200, help_text="Empty: the method’s.")
    snapshot = forms.ModelChoiceField(Snapshot.objects.none(), empty_label="The present state", required=False)
    sets = _choice(
        "sets",
        "Cognate sets",
        "The method’s default",
        help_text="RAxML and MrBayes keep to the judgments, if there are any. The default method adds proposals.",
    )
    detector = _choice("detector", "Proposals from", "The review, or else the default method")
    loans = _choice("loans", "Loans")
    doubt = _choice("doubt", "Doubtful cognates")
    morphemes = _choice("morphemes", "Words judged by morpheme")
    resamples = _number("resamples", "Resamples", "Of the concepts, for support. Empty: 100, or 20 for RAxML.")
    sample_sets = forms.TypedChoiceField(
        label="Doubt about proposed sets",
        choices=[("", "The method’s default"), ("yes", "Redraw them for each resample"), ("no", "Take them as given")],
        coerce=lambda choice: choice == "yes",
        empty_value=None,
        required=False,
        help_text="Redrawn by the default method. MrBayes runs on as many drawn partitions as resamples, or 5.",
    )
    starts = _number("starts", "Searches or runs", "RAxML’s starting trees, or MrBayes’s independent runs.")
    generations = _number("generations", "Generations", "Of each MrBayes run.")
    seed = _number("seed", "Random seed")
    languages = forms.MultipleChoiceField(required=False, widget=forms.SelectMultiple({"size": 9}))
    concepts = forms.MultipleChoiceField(required=False, widget=forms.SelectMultiple({"size": 9}))
    outgroup = forms.MultipleChoiceField(
        required=False, widget=forms.SelectMultiple({"size": 9}), help_text="None chosen roots it at the midpoint."
    )

    MAIN = ("method", "characters", "reference")
    BESIDE_SETTINGS: tuple[str, ...] = ("name", "snapshot", "outgroup")

    def __init__(self, scope: Scope, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.label_suffix = ""
        self.settings = DEFAULTS
        chosen: Any = self.fields
        languages = sorted(plain_languages(scope.dataset), key=lambda language: language.name.casefold())
        for name in {"languages", "outgroup"}.intersection(chosen):
            chosen[name].choices = [(language.id, language.name) for language in languages]
        chosen["concepts"].choices = list(scope.dataset.concepts.values_list("identifier", "name"))
        chosen["languages"].help_text = chosen["concepts"].help_text = "None chosen means all. Use Shift or Ctrl."
        chosen["snapshot"].queryset = snapshots_of(scope)
        chosen["snapshot"].label_from_instance = lambda snapshot: snapshot.name

    def clean(self) -> None:
        given = {field.name: self.cleaned_data.get(field.name) for field in fields(TreeSettings)}
        try:
            self.settings = TreeSettings.from_json({name: one for name, one in given.items() if one not in (None, "")})
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class CurveForm(TreeForm):
    reference = forms.ChoiceField(label="Compare each tree with", required=False)
    step = forms.IntegerField(
        label="Step",
        min_value=1,
        max_value=10_000,
        required=False,
        help_text="Concepts added from point to point. Empty: up to 200 points, or 8 for RAxML and MrBayes.",
    )
    resamples = sample_sets = outgroup = None  # type: ignore[assignment]

    BESIDE_SETTINGS = ("name", "snapshot", "reference", "step")

    def __init__(self, scope: Scope, *args: Any, **options: Any) -> None:
        super().__init__(scope, *args, **options)
        reference: Any = self.fields["reference"]
        reference.choices = [*comparable(scope).items(), ("", "The tree of one more concept")]
        reference.initial = ""
