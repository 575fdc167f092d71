"""A language's orthography profile, and what it makes of the language's words."""

from collections import defaultdict
from dataclasses import dataclass

from django.shortcuts import get_object_or_404

from annotation.access.scope import Scope
from annotation.history.editing import editing
from annotation.history.models import Edit
from annotation.review.models import Judgment
from annotation.wordlists.models import Form, Language
from annotation.wordlists.words import follow_segments, set_segments
from engine import wordlist as plain
from engine.sounds.profiles import Profile, draft_profile
from engine.sounds.segmentation import segment
from engine.sounds.unknown import UnknownSound, unknown_sounds


@dataclass(frozen=True, slots=True)
class Effect:
    form: Form
    segments: tuple[str, ...]  # as the profile reads it
    is_own: bool  # its present segments came with a file or were typed, and do not follow from its spelling
    unaligned: int  # how many of its alignments the new segments would leave stale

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
    aligned = defaultdict(list)
    judgments = Judgment.objects.filter(layer=scope.layer, form__language=language, stale=False).exclude(alignment="")
    for judgment in judgments.values("form_id", "span", "alignment", "stale"):
        aligned[judgment["form_id"]].append(judgment)
    effects = []
    for form in language.forms.select_related("concept").order_by("concept__position", "pk"):
        old, new = tuple(form.segments.split()), profile.segment(form.text)
        followed = ((), segment(form.text, scope.dataset.alphabet), saved.segment(form.text))
        unaligned = sum(bool(follow_segments(one, old, new)["stale"]) for one in aligned[form.pk] if new != old)
        effects.append(Effect(form, new, old not in followed, unaligned))
    return effects


def save_profile(
    scope: Scope, language_id: int, profile: Profile, version: int | None = None, *, replace_own: bool = False
) -> tuple[Edit | None, int]:
    """Keep the profile and segment the language's words by it, in one edit. Gives it, and how many changed."""
    with editing(scope, "profile") as draft:
        language = get_object_or_404(scope.dataset.languages, pk=language_id)
        draft.expect(language, version, language.name)
        effects = effects_of(scope, language, profile)
        changed = [effect for effect in effects if effect.differs and (replace_own or not effect.is_own)]
        set_segments(draft, {effect.form: effect.segments for effect in changed})
        for effect in effects:
            draft.update(effect.form, guessed=effect.form.guessed and not profile.rules)
        draft.update(language, profile=[[rule.grapheme, " ".join(rule.sounds)] for rule in profile.rules])
        draft.summary = f"Saved the orthography profile of {language.name} ({len(changed):,} words segmented anew)"
    return draft.saved, len(changed)
