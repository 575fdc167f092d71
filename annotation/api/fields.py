"""What the shapes of all subjects are built from."""

from functools import cached_property
from math import isnan
from typing import Any

from django.http import QueryDict
from rest_framework import serializers
from rest_framework.fields import empty

from annotation.access.models import Role
from annotation.review.models import read_span

MAX_ID = 2**31 - 1
MAX_NOTE_LENGTH = 100_000
MAX_PROBLEMS_NAMED = 100
JSON_TYPES = {str: "a string", bool: "true or false", int: "a number", float: "a number"}


class Output(serializers.Serializer[Any]):
    pass


class Input(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        """A misspelt name is refused: ignoring it would quietly give another result than the one asked for."""
        is_json = not isinstance(data, QueryDict)
        if not is_json:
            data = {name: self._form_value(name, values) for name, values in data.lists()}
        if not isinstance(data, dict):
            raise serializers.ValidationError({"non_field_errors": ["Expected an object with named fields."]})
        values, errors = {}, {}
        # DRF's own loop visits the absent fields too, which doubles the time for a long list.
        for name, value in (self._never_absent | data).items():
            field = self.fields.get(name)
            try:
                if field is None:
                    raise serializers.ValidationError(f"There is no such field. Known: {', '.join(self.fields)}.")
                values[field.source] = field.run_validation(value)
                if is_json and value is not empty:
                    _refuse_conversion(value, values[field.source])
            except serializers.ValidationError as error:
                errors[name[:100]] = error.detail
                if len(errors) == MAX_PROBLEMS_NAMED:
                    break
        if errors:
            raise serializers.ValidationError(errors)
        return values

    @cached_property
    def _never_absent(self) -> dict[str, Any]:
        return {name: empty for name, field in self.fields.items() if field.required or field.default is not empty}

    def _form_value(self, name: str, values: list[Any]) -> Any:
        if isinstance(self.fields.get(name), serializers.ListField):
            return values
        if len(values) > 1:
            raise serializers.ValidationError({name[:100]: ["Give it only once."]})
        is_flag = isinstance(self.fields.get(name), serializers.BooleanField)
        if is_flag and self.context.get("in_body") and str(values[0]).lower() not in ("true", "false"):
            raise serializers.ValidationError({name: ["Expected true or false."]})
        return values[0]


def _refuse_conversion(given: Any, read: Any) -> None:
    """DRF would take 0 for a text and "no" for a truth value. In JSON, a value of the wrong type is a mistake."""
    if isinstance(given, list) and isinstance(read, list):
        for pair in zip(given, read, strict=False):
            _refuse_conversion(*pair)
    elif type(read) in JSON_TYPES and JSON_TYPES[type(read)] != JSON_TYPES.get(type(given)):
        raise serializers.ValidationError(f"Expected {JSON_TYPES[type(read)]}.")


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=MAX_ID, **options)


class Many(serializers.ListField):
    """A list whose length is checked before its items are, so that a huge one is refused at once."""

    def __init__(self, child: Any, max_length: int = 10_000, **options: Any) -> None:
        super().__init__(child=child, max_length=max_length, **options)

    def run_child_validation(self, data: Any) -> Any:
        if self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().run_child_validation(data)


class Ids(Many):
    def __init__(self, **options: Any) -> None:
        options.setdefault("allow_empty", False)
        super().__init__(Id(), **options)


class Version(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("help_text", "The version that you read. If it is no longer current, the answer is 409.")
        super().__init__(min_value=0, max_value=MAX_ID, **options)


class Share(serializers.FloatField):
    """From 0 to 1."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=1, **options)

    def to_internal_value(self, data: Any) -> float:
        if isnan(value := super().to_internal_value(data)):  # which no comparison with the limits would catch
            self.fail("invalid")
        return value


class Text(serializers.CharField):
    """May be empty, and by default left out."""

    def __init__(self, max_length: int = MAX_NOTE_LENGTH, **options: Any) -> None:
        options.setdefault("required", False)
        super().__init__(max_length=max_length, allow_blank=True, **options)


class Strings(Many):
    def __init__(self, **options: Any) -> None:
        super().__init__(serializers.CharField(max_length=500), 1000, **options)


class TextList(serializers.ListField):
    """For output: a list of strings, which the database may hold parted by spaces."""

    child = serializers.CharField()

    def to_representation(self, data: Any) -> list[Any]:
        return data.split() if isinstance(data, str) else list(map(str, data))


class Span(Many):
    """Taken as a list of positions; given out from one, or from the text that the database holds."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("help_text", "The positions of a morpheme's segments, from 0. Empty for the whole word.")
        super().__init__(serializers.IntegerField(min_value=0, max_value=MAX_ID), 1000, **options)

    def to_representation(self, data: Any) -> list[Any]:
        return list(read_span(data) if isinstance(data, str) else data)


class Extra(serializers.DictField):
    """For output: the source's columns that have no field of their own."""

    def __init__(self) -> None:
        super().__init__(help_text="The source's other columns.")

    def to_representation(self, value: Any) -> Any:
        return value


class Username(serializers.CharField):
    """For output: a user, by name."""


class RoleName(serializers.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__([role.name.lower() for role in Role], **options)

    def to_internal_value(self, data: Any) -> Any:
        return Role[super().to_internal_value(data).upper()]

    def to_representation(self, value: Any) -> str:
        return Role(value).name.lower()


class Row(Output):
    # Every field is a column of the database, so a page of these is read without making model instances.
    id = serializers.IntegerField()
    identifier = serializers.CharField(help_text="Its ID in the uploaded file, and in exports.")
    version = serializers.IntegerField(help_text="The number of the edit that last changed it.")


class VersionSeen(Input):
    version = Version()


class Started(Output):
    id = serializers.IntegerField()
    job = serializers.IntegerField(source="job_id", help_text="Ask `jobs/{job}/` until its state is `done`.")


class JobStarted(Output):
    job = serializers.IntegerField(source="pk", help_text="Ask `jobs/{job}/` until its state is `done`.")
