"""A language's orthography profile, and what it makes of the language's words."""

from dataclasses import dataclass

from django.shortcuts import get_object_or_404

from annotation.access.scope import Scope
from annotation.history.editing import editing
from annotation.wordlists.models import Form, Language
from annotation.wordlists.words import set_segments
from engine import wordlist as plain
from engine.sounds.profiles import Profile, draft_profile
from engine.sounds.segmentation import segment
from engine.sounds.unknown import UnknownSound, unknown_sounds


@dataclass(frozen=True, slots=True)
class Effect:
    form: Form
    segments: tuple[str, ...]  # as the profile reads it
    is_own: bool  # its present segments came with a file or were typed, and do not follow from its spelling

    @property
    def differs(self) -> bool:
        return bool(self.segments) and " ".join(self.segments) != self.form.segments


def unknown_sounds_of(scope: Scope) -> list[UnknownSound]:
    """Their forms go by primary keys, as text."""
    rows = scope.dataset.forms.order_by("pk").values_list("pk", "language_id", "concept_id", "text", "segments")
    forms = [
        plain.Form(str(pk), str(language), str(concept), text, tuple(segments.split()))
        for pk, language, concept, text, segments in rows
    ]
    return unknown_sounds(forms, scope.dataset.alphabet)


def profile_of(language: Language) -> Profile:
    """The saved one, or else a draft from the words."""
    return language.orthography if language.profile else draft_profile(language.forms.values_list("text", flat=True))


def effects_of(scope: Scope, language: Language, profile: Profile) -> list[Effect]:
    saved = language.orthography
    effects = []
    for form in language.forms.select_related("concept").order_by("concept__position", "pk"):
        followed = ((), segment(form.text, scope.dataset.alphabet), saved.segment(form.text))
        effects.append(Effect(form, profile.segment(form.text), tuple(form.segments.split()) not in followed))
    return effects


def save_profile(
    scope: Scope, language_id: int, profile: Profile, version: int | None = None, *, replace_own: bool = False
) -> int:
    """Keep the profile and segment the language's words by it, in one edit. Gives the number of words changed."""
    with editing(scope, "profile") as draft:
        language = get_object_or_404(scope.dataset.languages, pk=language_id)
        draft.expect(language, version, language.name)
        effects = effects_of(scope, language, profile)
        changed = [effect for effect in effects if effect.differs and (replace_own or not effect.is_own)]
        set_segments(draft, {effect.form: effect.segments for effect in changed})
        draft.update(language, profile=[[rule.grapheme, " ".join(rule.sounds)] for rule in profile.rules])
        draft.summary = f"Saved the orthography profile of {language.name} ({len(changed):,} words segmented anew)"
    return len(changed)
