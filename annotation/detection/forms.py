from django import forms

from engine.cognates.registry import DEFAULT_METHOD, METHODS, PARTITIONS
from engine.cognates.settings import Settings

_PURPOSES = {
    "review": "The review: open concepts show its sets",
    "comparison": "Comparison only: scored by judgments that it never sees",
}


class RunForm(forms.Form):
    method = forms.ChoiceField(choices={name: method.label for name, method in METHODS.items()}, initial=DEFAULT_METHOD)
    partition = forms.ChoiceField(
        choices={"": "The method’s own"} | {name: partition.label for name, partition in PARTITIONS.items()},
        required=False,
    )
    threshold = forms.FloatField(
        min_value=0,
        max_value=1,
        required=False,
        widget=forms.NumberInput({"placeholder": "The trained default", "step": "any"}),
        help_text="You can move it afterwards, without running again.",
    )
    seed = forms.IntegerField(min_value=0, max_value=2**31 - 1, initial=0, required=False)
    morphemes = forms.BooleanField(label="Morpheme by morpheme, between the + marks", required=False)
    purpose = forms.ChoiceField(label="The run is for", choices=_PURPOSES, initial="review", widget=forms.RadioSelect)

    def settings(self) -> Settings:
        given = self.cleaned_data
        return Settings(
            method=given["method"],
            partition=given["partition"] or None,
            threshold=given["threshold"],
            morphemes=given["morphemes"],
            use_judgments=given["purpose"] == "review",
            seed=given["seed"] or 0,
        )


class ThresholdForm(forms.Form):
    threshold = forms.FloatField(min_value=0, max_value=1, required=False)
