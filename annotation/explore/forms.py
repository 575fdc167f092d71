"""What Explore's own dialogs ask."""

from django import forms

from annotation.history.dialogs import Dialog, Note


class LinkForm(forms.Form):
    concept = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    version = forms.IntegerField()
    proposal = forms.IntegerField(required=False, min_value=0, max_value=2**31 - 1)
    morphemes = forms.BooleanField(required=False)
    letter = forms.CharField()


class SourceForm(Dialog):
    bibtex = Note(label="BibTeX", rows=14, required=True, max_length=2_000_000)
