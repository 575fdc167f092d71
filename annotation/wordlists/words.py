"""Adding, correcting and removing words."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from django.shortcuts import get_object_or_404

from annotation.access.scope import Scope
from annotation.history.draft import Draft
from annotation.history.editing import editing
from annotation.review.models import CognateSet, Judgment, read_span, write_span
from annotation.wordlists.citations import checked_citations
from annotation.wordlists.models import Form, Language
from engine.errors import InputError
from engine.formats import limits
from engine.sounds.respelling import follow_alignment, is_phonetic, respell
from engine.sounds.slices import follow_span

MAX_TYPED_LENGTH = 200


def typed(text: str) -> str:
    """One line as a person typed it, in the shape that imports give."""
    return unicodedata.normalize("NFC", " ".join(text.replace("\0", "").split()))


def add_form(
    scope: Scope,
    language_id: int,
    concept_id: int,
    text: str,
    segments: Sequence[str] = (),
    note: str = "",
    *,
    key: str | None = None,
) -> Form:
    """Without segments, the text is segmented as IPA."""
    text = _checked(text)
    with editing(scope, "add word", key=key) as draft:
        language = get_object_or_404(scope.dataset.languages, pk=language_id)
        concept = get_object_or_404(scope.dataset.concepts, pk=concept_id)
        form = Form(dataset=scope.dataset, language=language, concept=concept, text=text, note=note)
        form.segments = _joined(segments or language.segment(text))
        form.guessed = not segments and _needs_guessing(language)
        draft.create([form])
        draft.summary = f"Added {language.name} {text} to “{concept.name}”"
    return form


def correct_form(
    scope: Scope,
    form_id: int,
    version: int | None,
    *,
    text: str | None = None,
    segments: Sequence[str] | None = None,
    stale: bool | None = None,
    note: str | None = None,
    sources: Sequence[str] | None = None,
    key: str | None = None,
) -> Form:
    """`None` leaves a field as it is. `corrected_segments` says what becomes of the segments."""
    with editing(scope, "correct word", key=key) as draft:
        form = _form_to_change(draft, form_id, version)
        draft.summary = f"Corrected {form.language.name} {form.text} in “{form.concept.name}”"
        text = form.text if text is None else _checked(text)
        new = corrected_segments(form, text, segments)
        if new is None and stale is None:
            draft.remarks.append("its segments stay, and are listed under Checks")
            stale = True
        elif text != form.text and stale is None:
            stale = False
        if segments is not None and list(segments) != form.segments.split():
            draft.update(form, guessed=not segments and _needs_guessing(form.language))
        set_segments(draft, {form: form.segments.split() if new is None else new})
        draft.update(form, text=text, stale=form.stale if stale is None else stale)
        write_notes(draft, form, note, sources)
    return form


def corrected_segments(form: Form, text: str, given: Sequence[str] | None) -> tuple[str, ...] | None:
    """Those given if they are new, and those of the spelling if they were emptied. Otherwise they follow the spelling.

    `None` means that they cannot, and so stay behind.
    """
    present, language = tuple(form.segments.split()), form.language
    if given is not None and tuple(given) != present:
        return tuple(given) or language.segment(text)
    if text == form.text or not present:
        return present
    relatives = (tuple(segments.split()) for segments in language.forms.values_list("segments", flat=True))
    return respell(form.text, text, present, language.segment, relatives)


def remove_form(scope: Scope, form_id: int, version: int | None, *, key: str | None = None) -> None:
    with editing(scope, "remove word", key=key) as draft:
        form = _form_to_change(draft, form_id, version)
        draft.remove(form)
        draft.summary = f"Removed {form.language.name} {form.text} from “{form.concept.name}”"


def write_notes(
    draft: Draft, row: Form | Judgment | CognateSet, note: str | None, sources: Sequence[str] | None
) -> None:
    """`None` leaves a field as it is."""
    if note is not None:
        draft.update(row, note=note)
    if sources is not None:
        draft.update(row, sources=checked_citations(draft.dataset, sources, row.sources))


def set_segments(draft: Draft, segments: Mapping[Form, Sequence[str]]) -> None:
    """In every layer, slices and alignments follow their sounds, or are marked stale."""
    changed = {}
    for form, sounds in segments.items():
        old = form.segments.split()
        draft.update(form, segments=_joined(sounds))
        if (new := form.segments.split()) != old:
            changed[form.pk] = (old, new)
            draft.update(form, stale=False)
    for judgment in Judgment.all_objects.filter(form__in=changed, removed=False).exclude(span="", alignment=""):
        draft.update(judgment, **follow_segments(vars(judgment), *changed[judgment.form_id]))
        if judgment.removed and judgment.layer_id == draft.scope.layer.pk:
            draft.remarks.append(f"a deleted morpheme leaves set {judgment.cognate_set.identifier}")


def follow_segments(judgment: Mapping[str, Any], old: Sequence[str], new: Sequence[str]) -> dict[str, str | bool]:
    """What becomes of a judgment's span, alignment and stale mark when its word's segments change.

    It is stale unless the sounds that it speaks of map one to one, and goes with them if all are deleted.
    """
    before = read_span(judgment["span"])
    after = before and (follow_span(before, old, new) if new else before)
    if before and not after:
        return {"removed": True, "stale": True}
    parts = (
        tuple(word[i] for i in span if i < len(word)) if span else tuple(word)
        for word, span in ((old, before), (new, after))
    )
    row = follow_alignment(judgment["alignment"].split(), *parts)
    return {
        "span": write_span(after),
        "alignment": judgment["alignment"] if row is None else " ".join(row),
        "stale": judgment["stale"] or row is None,
    }


def _needs_guessing(language: Language) -> bool:
    """Whether the sounds that are cut from a spelling in this language would be no more than a guess."""
    if language.profile:
        return False
    words = list(language.forms.values_list("text", "segments", "guessed"))
    return not is_phonetic([(text, () if guessed else tuple(segments.split())) for text, segments, guessed in words])


def _form_to_change(draft: Draft, form_id: int, version: int | None) -> Form:
    form: Form = get_object_or_404(draft.dataset.forms.select_related("language", "concept"), pk=form_id)
    draft.expect(form, version, f"{form.language.name} {form.text}")
    return form


def _joined(segments: Sequence[str]) -> str:
    joined = typed(" ".join(segments))
    if len(joined.split()) > limits.WORD_SEGMENTS:
        raise InputError(f"A word may have up to {limits.WORD_SEGMENTS} segments.")
    return joined


def _checked(text: str) -> str:
    text = typed(text)
    if not 0 < len(text) <= MAX_TYPED_LENGTH:
        raise InputError(f"A word needs between 1 and {MAX_TYPED_LENGTH} letters.")
    return text
