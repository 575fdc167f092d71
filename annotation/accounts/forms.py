from django.contrib.auth.forms import UserCreationForm

from annotation.accounts.models import User


class AccountForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "Letters, digits and @ . + - _"}
