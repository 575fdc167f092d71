"""Unknown sounds, and orthography profiles."""

from typing import Any

from django.http import FileResponse
from rest_framework import serializers

from annotation.access.models import Role
from annotation.api.fields import Input, Many, Output, Strings, TextList, VersionSeen
from annotation.api.routes import Call, Routes
from annotation.exchange import orthography
from annotation.exchange.exports import Export
from annotation.wordlists.api.words import get_language
from annotation.wordlists.words import typed
from engine.formats import FORMATS, limits
from engine.formats.profile_files import parse_rules, read_profile, write_profile
from engine.sounds.profiles import Profile
from engine.sounds.unknown import UnknownSound

routes = Routes("Spelling")

PROFILE = "languages/<int:language_id>/profile/"


class WordWithSound(Output):
    id = serializers.IntegerField()
    language = serializers.IntegerField()
    text = serializers.CharField()


class UnknownSoundSerializer(Output):
    sound = serializers.CharField()
    description = serializers.CharField()
    forms = WordWithSound(many=True)


class RuleSerializer(Input):
    grapheme = serializers.CharField(help_text="May begin with ^ or end with $, to hold only at the edge of a word.")
    sounds = Strings(help_text="None for a silent grapheme.")


class ProfileSerializer(Output):
    version = serializers.IntegerField(help_text="The language's.")
    saved = serializers.BooleanField(help_text="If not, this is a draft from the words.")
    rules = RuleSerializer(many=True)


class Rules(Input):
    rules = Many(RuleSerializer(), limits.PROFILE_RULES)


class Saving(VersionSeen):
    replace_own = serializers.BooleanField(default=False, help_text="Also replace segments that were given or typed.")


class NewRules(Rules, Saving):
    pass


class ProfileFile(Saving):
    file = serializers.FileField(help_text="In the format of the `segments` library.")


class ProfileSaved(Output):
    changed = serializers.IntegerField(help_text="The number of words that have new segments.")


class EffectSerializer(Output):
    form = serializers.IntegerField(source="form.pk")
    text = serializers.CharField(source="form.text")
    before = TextList(source="form.segments")
    after = TextList(source="segments")
    is_own = serializers.BooleanField(help_text="Its segments were given or typed, and change only by `replace_own`.")
    unaligned = serializers.IntegerField(help_text="Its alignments that the new segments would leave stale.")


class Effects(Output):
    words = EffectSerializer(many=True, help_text="Those that the rules segment differently.")


@routes.get("unknown-sounds/", Role.VIEWER, page=UnknownSoundSerializer)
def list_unknown_sounds(call: Call) -> list[UnknownSound]:
    """Segments that fall into no sound class, and so match nothing. The commonest first."""
    return orthography.unknown_sounds_of(call.scope)


@routes.get(PROFILE, Role.VIEWER, returns=ProfileSerializer)
def get_profile(call: Call, language_id: int) -> dict[str, Any]:
    language = get_language(call, language_id)
    rules = orthography.profile_of(language).rules
    return {"version": language.version, "saved": bool(language.profile), "rules": rules}


@routes.put(PROFILE, Role.ANNOTATOR, body=NewRules, returns=ProfileSaved)
def save_profile(call: Call, language_id: int) -> dict[str, int]:
    """Keep the rules and segment the language's words by them, as one edit."""
    return _save(call, language_id, _profile_in(call))


@routes.post(f"{PROFILE}preview/", Role.VIEWER, body=Rules, returns=Effects)
def preview_profile(call: Call, language_id: int) -> dict[str, Any]:
    """Nothing is stored."""
    effects = orthography.effects_of(call.scope, get_language(call, language_id), _profile_in(call))
    return {"words": [effect for effect in effects if effect.differs]}


@routes.get(f"{PROFILE}file/", Role.VIEWER, download=True)
def download_profile(call: Call, language_id: int) -> FileResponse:
    content = write_profile(orthography.profile_of(get_language(call, language_id)))
    return Export("profile.tsv", FORMATS["tsv"].media_type, content).response()


@routes.put(f"{PROFILE}file/", Role.ANNOTATOR, body=ProfileFile, returns=ProfileSaved, current=get_profile)
def upload_profile(call: Call, language_id: int) -> dict[str, int]:
    limits.check_size(call.body["file"].size, limits.PROFILE_BYTES, "The profile")
    return _save(call, language_id, read_profile(call.body["file"].read()))


def _profile_in(call: Call) -> Profile:
    numbered = enumerate(call.body["rules"], 1)
    return parse_rules([(row, typed(rule["grapheme"]), typed(" ".join(rule["sounds"]))) for row, rule in numbered])


def _save(call: Call, language_id: int, profile: Profile) -> dict[str, int]:
    version, replace_own = call.body["version"], call.body["replace_own"]
    return {"changed": orthography.save_profile(call.scope, language_id, profile, version, replace_own=replace_own)[1]}
