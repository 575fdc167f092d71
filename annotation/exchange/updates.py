"""A file into a dataset that has words already, as one edit that can be undone."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from enum import StrEnum

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Max, QuerySet
from django.template.defaultfilters import pluralize

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.exchange.models import Upload
from annotation.exchange.uploads import take_upload
from annotation.history.draft import Draft
from annotation.history.editing import editing
from annotation.history.models import Edit
from annotation.jobs.models import Job
from annotation.jobs.services import start_job
from annotation.review.models import CognateSet, Judgment, Loan, write_span
from annotation.wordlists.models import Concept, Form, Language, Layer, Origin
from annotation.wordlists.store import load_wordlist
from annotation.wordlists.words import set_segments
from engine import wordlist as plain
from engine.formats import Options, Reading, limits
from engine.formats.bibliography import merge_bibliographies
from engine.formats.cells import unused
from engine.formats.differences import Differences, Former, compare, continue_judgments


class Judgments(StrEnum):
    """What becomes of the file's."""

    LAYER = "layer"
    CONTINUE = "continue"  # those of words that the team has not judged
    IGNORE = "ignore"


def require_updater(scope: Scope) -> None:
    scope.require(Role.CURATOR)
    if scope.layer.kind != Layer.Kind.TEAM:
        raise PermissionDenied("Words are shared by all layers, so files are added in the team’s.")
    if not scope.dataset.ready:
        raise Conflict("The dataset is still being imported.")


@transaction.atomic
def start_update(
    scope: Scope,
    upload: Upload,
    *,
    options: Options | None = None,
    judgments: Judgments = Judgments.LAYER,
    corrections: bool = True,
    words_revision: int | None = None,
) -> Job:
    """`words_revision` is the dataset's when the differences were shown. The job fails if words have changed since."""
    require_updater(scope)
    options = replace(options or Options(), transcription=scope.dataset.alphabet)
    choices = {"judgments": judgments, "corrections": corrections, "words_revision": words_revision}
    return start_job(scope, "update", f"Adding {upload.name}", **choices, **take_upload(upload, options))


def find_differences(scope: Scope, reading: Reading, *, corrections: bool = True) -> tuple[plain.Wordlist, Differences]:
    """The team's wordlist, and what the file would change in it."""
    present = load_wordlist(scope.layer)
    profiles = {each.identifier: each.orthography for each in scope.dataset.languages.exclude(profile=[])}
    found = compare(present, reading, profiles, _former_words(scope), corrections=corrections)
    limits.check_wordlist(replace(present, forms=present.forms + found.forms))
    return present, found


def apply_update(
    scope: Scope, reading: Reading, file_name: str, judgments: Judgments, corrections: bool, words_revision: int | None
) -> Edit | None:
    """Gives nothing where the file holds nothing new."""
    require_updater(scope)
    with editing(scope, "import") as draft:
        if words_revision not in (None, draft.dataset.words_revision):
            raise Conflict("The words have changed since the differences were shown. Upload the file again.")
        present, found = find_differences(scope, reading, corrections=corrections)
        forms = _add_words(draft, found)
        _correct_words(draft, found)
        done = [f"{len(found.forms):,} new word{pluralize(found.forms)}", f"{len(found.corrections):,} corrected"]
        if judgments == Judgments.LAYER and found.judgments:
            name = unused(file_name, set(scope.dataset.layers.values_list("name", flat=True)))
            (layer,) = draft.create([Layer(dataset=scope.dataset, kind=Layer.Kind.IMPORTED, name=name)])
            _add_judgments(draft, layer, found.sets, found.judgments, forms)
            _add_loans(draft, layer, found.loans, forms)
            done.append("its judgments as a layer")
        else:
            new = {form.id for form in found.forms}
            _add_loans(draft, scope.layer, {key: donor for key, donor in found.loans.items() if key in new}, forms)
        if judgments == Judgments.CONTINUE:
            sets, continued = continue_judgments(present, found)
            _add_judgments(draft, scope.layer, sets, continued, forms)
            done.append(f"{len({each.form for each in continued}):,} judged")
        if draft.changes and reading.wordlist.bibliography:
            merged = merge_bibliographies(present.bibliography, reading.wordlist.bibliography)
            Origin.objects.filter(dataset=scope.dataset).update(bibliography=merged)
        draft.summary = f"Imported {file_name} ({', '.join(done)})"
    return draft.saved


def _former_words(scope: Scope) -> Former:
    """Spellings that someone corrected or removed here, which an older file must not bring back."""
    edits = scope.dataset.edits.filter(kind__in=["correct word", "remove word"])
    changes = [each for log in edits.values_list("changes", flat=True) for each in log if each["table"] == "form"]
    forms = Form.all_objects.select_related("language", "concept").in_bulk({change["id"] for change in changes})
    former = {}
    for change in changes:
        form = forms[change["id"]]
        text = change["before"].get("text", form.text)
        if form.removed or text != form.text:  # or the edit has been undone
            former[form.language.identifier, form.concept.identifier, text] = form.identifier
    return former


def _identifiers(rows: QuerySet) -> set[str]:
    return set(rows.values_list("identifier", flat=True))


def _add_named(
    draft: Draft, model: type[Language | Concept], items: Sequence[plain.Language | plain.Concept]
) -> dict[str, int]:
    """Gives the primary key for each ID of the differences. Removed rows still hold their identifiers."""
    existing = model.all_objects.filter(dataset=draft.dataset)
    taken, last = _identifiers(existing), existing.aggregate(last=Max("position", default=0))["last"]
    known = dict(existing.filter(removed=False).values_list("identifier", "pk"))
    rows = []
    for position, item in enumerate(items, last + 1):
        values = asdict(item)
        identifier = unused(values.pop("id"), taken)
        taken.add(identifier)
        rows.append(model(dataset=draft.dataset, identifier=identifier, position=position, **values))
    return known | {item.id: row.pk for item, row in zip(items, draft.create(rows), strict=True)}


def _add_words(draft: Draft, found: Differences) -> dict[str, int]:
    dataset = draft.dataset
    languages, concepts = _add_named(draft, Language, found.languages), _add_named(draft, Concept, found.concepts)
    taken = _identifiers(Form.all_objects.filter(dataset=dataset))
    known = dict(dataset.forms.values_list("identifier", "pk"))
    forms = [
        Form(
            dataset=dataset,
            identifier="" if form.id in taken or form.id in found.unnumbered else form.id,
            language_id=languages[form.language],
            concept_id=concepts[form.concept],
            text=form.text,
            segments=" ".join(form.segments),
            note=form.note,
            sources=list(form.sources),
            extra=form.extra,
        )
        for form in found.forms
    ]
    return known | {form.id: row.pk for form, row in zip(found.forms, draft.create(forms), strict=True)}


def _correct_words(draft: Draft, found: Differences) -> None:
    corrected = {after.id: after for _, after in found.corrections}
    for row in draft.dataset.forms.all() if corrected else ():
        if after := corrected.get(row.identifier):
            draft.update(row, text=after.text, note=after.note, sources=list(after.sources), extra=after.extra)
            set_segments(draft, row, after.segments)


def _add_judgments(
    draft: Draft, layer: Layer, sets: list[plain.CognateSet], judgments: list[plain.Judgment], forms: dict[str, int]
) -> None:
    taken = _identifiers(CognateSet.all_objects.filter(layer=layer))
    known = dict(layer.sets.values_list("identifier", "pk"))
    rows = [
        CognateSet(
            layer=layer,
            identifier="" if each.id in taken else each.id,
            proto_form=each.proto_form,
            note=each.note,
            sources=list(each.sources),
            ignored_columns=list(each.ignored_columns),
            extra=each.extra,
        )
        for each in sets
    ]
    known |= {each.id: row.pk for each, row in zip(sets, draft.create(rows), strict=True)}
    draft.create(
        [
            Judgment(
                layer=layer,
                form_id=forms[each.form],
                cognate_set_id=known[each.cognate_set],
                span=write_span(each.span),
                alignment=" ".join(each.alignment),
                doubt=each.doubt,
                note=each.note,
                sources=list(each.sources),
                extra=each.extra,
            )
            for each in judgments
        ]
    )


def _add_loans(draft: Draft, layer: Layer, donors: dict[str, str], forms: dict[str, int]) -> None:
    draft.create([Loan(layer=layer, form_id=forms[key], source=donor) for key, donor in donors.items()])
