"""A file into a dataset that has words already, as one edit that can be undone."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from enum import StrEnum
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Max, QuerySet
from django.template.defaultfilters import pluralize

from annotation.access.models import Role
from annotation.access.scope import Scope
from annotation.errors import Conflict
from annotation.exchange.models import Upload
from annotation.exchange.past import past_of
from annotation.exchange.uploads import take_upload
from annotation.history.draft import Draft
from annotation.history.editing import editing
from annotation.history.models import Edit
from annotation.jobs.models import Job
from annotation.jobs.services import start_job
from annotation.review.models import CognateSet, Judgment, Loan, write_span
from annotation.wordlists.models import Concept, Form, Language, Layer, Origin
from annotation.wordlists.steady import steady_dataset
from annotation.wordlists.store import load_wordlist, load_words
from annotation.wordlists.words import set_segments
from engine import wordlist as plain
from engine.formats import Options, Reading, limits
from engine.formats.bibliography import merge_bibliographies
from engine.formats.cells import unused
from engine.formats.differences import Differences, compare, continue_judgments


class Judgments(StrEnum):
    """What becomes of the file's."""

    LAYER = "layer"
    CONTINUE = "continue"  # those of words that the team has not judged
    IGNORE = "ignore"


@dataclass(frozen=True, slots=True)
class Choices:
    judgments: Judgments = Judgments.LAYER
    corrections: bool = True
    add_removed: bool = False  # languages and concepts that were removed here, as new ones
    words_revision: int | None = None  # when the differences were shown; the job fails if words have changed since

    @classmethod
    def among(cls, values: Mapping[str, Any]) -> "Choices":
        return cls(**{field.name: values[field.name] for field in fields(cls) if field.name in values})


def require_updater(scope: Scope) -> None:
    scope.require(Role.CURATOR)
    if scope.layer.kind != Layer.Kind.TEAM:
        raise PermissionDenied("Words are shared by all layers, so files are added in the team’s.")
    if not scope.dataset.ready:
        raise Conflict("The dataset is still being imported.")


@transaction.atomic
def start_update(scope: Scope, upload: Upload, options: Options | None = None, choices: Choices | None = None) -> Job:
    require_updater(scope)
    options = replace(options or Options(), transcription=scope.dataset.alphabet)
    parameters = asdict(choices or Choices()) | take_upload(upload, options)
    return start_job(scope, "update", f"Adding {upload.name}", **parameters)


def find_differences(scope: Scope, reading: Reading, choices: Choices) -> tuple[plain.Wordlist, Differences]:
    """The present words, and what the file would change in them. Their revision is left in `scope.dataset`."""
    dataset = scope.dataset
    with steady_dataset(dataset):
        present, past = load_words(scope.layer, dataset.forms.all(), whole=True), past_of(dataset)
        profiles = {each.identifier: each.orthography for each in dataset.languages.exclude(profile=[])}
    found = compare(present, reading, profiles, past, corrections=choices.corrections, add_removed=choices.add_removed)
    if found.forms:
        limits.check_wordlist(replace(present, forms=present.forms + found.forms))
    return present, found


def apply_update(scope: Scope, reading: Reading, file_name: str, choices: Choices) -> Edit | None:
    """Gives nothing where the file holds nothing new."""
    require_updater(scope)
    with editing(scope, "import") as draft:
        if choices.words_revision not in (None, draft.dataset.words_revision):
            raise Conflict("The words have changed since the differences were shown. Upload the file again.")
        _, found = find_differences(scope, reading, choices)
        forms = _add_words(draft, found)
        _correct_words(draft, found)
        done = [f"{len(found.forms):,} new word{pluralize(found.forms)}", f"{len(found.corrections):,} corrected"]
        if choices.judgments == Judgments.LAYER and found.judgments:
            name = unused(file_name, set(scope.dataset.layers.values_list("name", flat=True)))
            (layer,) = draft.create([Layer(dataset=scope.dataset, kind=Layer.Kind.IMPORTED, name=name)])
            _add_judgments(draft, layer, found.sets, found.judgments, forms)
            _add_loans(draft, layer, found.loans, forms)
            done.append("its judgments as a layer")
        else:
            new = {form.id for form in found.forms}
            _add_loans(draft, scope.layer, {key: donor for key, donor in found.loans.items() if key in new}, forms)
        if choices.judgments == Judgments.CONTINUE:
            sets, continued = continue_judgments(load_wordlist(scope.layer, whole=False), found)
            _add_judgments(draft, scope.layer, sets, continued, forms)
            done.append(f"{len({each.form for each in continued}):,} judged")
        if draft.changes and reading.wordlist.bibliography:
            origin = Origin.objects.filter(dataset=scope.dataset)
            present = origin.values_list("bibliography", flat=True).get()
            origin.update(bibliography=merge_bibliographies(present, reading.wordlist.bibliography))
        draft.summary = f"Imported {file_name} ({', '.join(done)})"
    return draft.saved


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
            guessed=form.guessed,
            note=form.note,
            sources=list(form.sources),
            extra=form.extra,
        )
        for form in found.forms
    ]
    return known | {form.id: row.pk for form, row in zip(found.forms, draft.create(forms), strict=True)}


def _correct_words(draft: Draft, found: Differences) -> None:
    corrected = {after.id: after for _, after in found.corrections}
    rows = list(draft.dataset.forms.filter(identifier__in=corrected))
    for row in rows:
        after = corrected[row.identifier]
        draft.update(
            row, text=after.text, note=after.note, sources=list(after.sources), extra=after.extra, guessed=after.guessed
        )
        draft.update(row, stale=row.stale or row.identifier in found.stale)
    set_segments(draft, {row: corrected[row.identifier].segments for row in rows})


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
