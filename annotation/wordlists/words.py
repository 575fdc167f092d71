"""Adding, correcting and removing words."""

import unicodedata
from collections.abc import Mapping, Sequence

from django.shortcuts import get_object_or_404

from annotation.access.scope import Scope
from annotation.history.draft import Draft
from annotation.history.editing import editing
from annotation.review.models import Judgment, read_span, write_span
from annotation.wordlists.citations import checked_citations
from annotation.wordlists.models import Form
from engine.errors import InputError
from engine.formats import limits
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
    note: str | None = None,
    sources: Sequence[str] | None = None,
    key: str | None = None,
) -> Form:
    """`None` leaves a field as it is. Segments that merely followed the old spelling follow the new one, and
    emptied ones are made from the spelling.
    """
    with editing(scope, "correct word", key=key) as draft:
        form = _form_to_change(draft, form_id, version)
        draft.summary = f"Corrected {form.language.name} {form.text} in “{form.concept.name}”"
        old = form.segments.split()
        new = old if segments is None else list(segments)
        if text is not None:
            text = _checked(text)
            if new == old == list(form.language.segment(form.text)):
                new = list(form.language.segment(text))
            draft.update(form, text=text)
        set_segments(draft, {form: new if new or not old else form.language.segment(form.text)})
        draft.update(form, note=form.note if note is None else note)
        if sources is not None:
            draft.update(form, sources=checked_citations(scope.dataset, sources, form.sources))
    return form


def remove_form(scope: Scope, form_id: int, version: int | None, *, key: str | None = None) -> None:
    with editing(scope, "remove word", key=key) as draft:
        form = _form_to_change(draft, form_id, version)
        draft.remove(form)
        draft.summary = f"Removed {form.language.name} {form.text} from “{form.concept.name}”"


def set_segments(draft: Draft, segments: Mapping[Form, Sequence[str]]) -> None:
    """In every layer, slices follow their sounds. Alignments, and slices whose sounds changed, are marked stale."""
    changed = {}
    for form, sounds in segments.items():
        old = form.segments.split()
        draft.update(form, segments=_joined(sounds))
        if (new := form.segments.split()) != old:
            changed[form.pk] = (old, new)
    for judgment in Judgment.all_objects.filter(form__in=changed, removed=False).exclude(span="", alignment=""):
        draft.update(judgment, **follow_segments(judgment.span, judgment.stale, *changed[judgment.form_id]))


def follow_segments(span: str, stale: bool, old: list[str], new: list[str]) -> dict[str, str | bool]:
    """What becomes of a sliced or aligned judgment's fields when its word's segments change."""
    before = read_span(span)
    # A slice never becomes empty, which would mean the whole word.
    after = before and (follow_span(before, old, new) or tuple(range(len(new))) or before)
    same_sounds = bool(before) and [old[i] for i in before if i < len(old)] == [new[i] for i in after if i < len(new)]
    return {"span": write_span(after), "stale": stale or not same_sounds}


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
