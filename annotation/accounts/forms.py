from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import UserCreationForm

from annotation.accounts.models import User


class AccountForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username", "email"]
        labels = {"email": "Email address (optional)"}
        help_texts = {"username": "Letters, digits and @ . + - _", "email": "Only for resetting your password."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.EMAIL_HOST:
            del self.fields["email"]


class EmailForm(forms.ModelForm[User]):
    """Whoever sets the address can reset the password, so it takes the password."""

    current_password = forms.CharField(strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"}))

    class Meta:
        model = User
        fields = ["email"]

    def clean_current_password(self) -> None:
        if not self.instance.check_password(self.cleaned_data["current_password"]):
            raise forms.ValidationError("That is not your password.")


class TokenForm(forms.Form):
    name = forms.CharField(
        max_length=100, label="What it is for", widget=forms.TextInput({"placeholder": "Nightly upload"})
    )
    read_only = forms.BooleanField(required=False, label="Read-only", label_suffix="")


class NewAccountForm(forms.Form):
    username = forms.CharField(max_length=150)
    admin = forms.BooleanField(required=False, label="May manage accounts", label_suffix="")
