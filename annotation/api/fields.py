"""What the shapes of all subjects are built from."""

from collections.abc import Mapping
from typing import Any

from django.http import QueryDict
from rest_framework import serializers

MAX_ID = 2**31 - 1
MAX_NOTE_LENGTH = 100_000


class Output(serializers.Serializer[Any]):
    pass


class Input(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        """A misspelt name is refused: ignoring it would quietly give another result than the one asked for."""
        if isinstance(data, QueryDict):
            data = {name: self._form_value(name, values) for name, values in data.lists()}
        if isinstance(data, Mapping) and (unknown := data.keys() - self.fields.keys()):
            problem = f"There is no such field. Known: {', '.join(self.fields) or 'none'}."
            raise serializers.ValidationError({name[:100]: [problem] for name in sorted(unknown)[:10]})
        return super().to_internal_value(data)

    def _form_value(self, name: str, values: list[Any]) -> Any:
        if isinstance(self.fields.get(name), serializers.ListField):
            return values
        if len(values) > 1:
            raise serializers.ValidationError({name[:100]: ["Give it only once."]})
        return values[0]


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=MAX_ID, **options)


class Version(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("help_text", "The version that you read. If it is no longer current, the answer is 409.")
        super().__init__(min_value=0, max_value=MAX_ID, **options)


class Text(serializers.CharField):
    """Optional, and may be empty."""

    def __init__(self, max_length: int = MAX_NOTE_LENGTH, **options: Any) -> None:
        super().__init__(max_length=max_length, allow_blank=True, required=False, **options)


class Strings(serializers.ListField):
    def __init__(self, **options: Any) -> None:
        super().__init__(child=serializers.CharField(max_length=500), max_length=1000, **options)


class Spaced(serializers.ListField):
    """For output: a list that the database holds parted by spaces."""

    child = serializers.CharField()

    def to_representation(self, data: Any) -> list[Any]:
        return list(data.split())


class Username(serializers.CharField):
    """For output: a user, by name."""


class VersionSeen(Input):
    version = Version()


class Started(Output):
    id = serializers.IntegerField()
    job = serializers.IntegerField(source="job_id", help_text="Ask `jobs/{job}/` until its state is `done`.")
