"""Between the database and the engine's `Wordlist`."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any, TypeVar

import orjson
from django.db import transaction
from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Coalesce

from annotation.access.models import Membership, Role
from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.history.draft import first_free_number
from annotation.review.completeness import left_to_judge
from annotation.review.models import CognateSet, Judgment, Loan, Sheet, Status, read_span, write_span
from annotation.wordlists.bulk import as_json, insert_rows, json_text
from annotation.wordlists.models import Concept, Dataset, Form, Language, Layer, Origin
from annotation.wordlists.steady import steady_dataset
from engine import wordlist as plain
from engine.formats.cldf.carried import lists_sets

MERGED_INTO = "Merged_Into"  # a column of the exported sets

Carrying = TypeVar("Carrying", plain.Form, plain.CognateSet, plain.Judgment)


@transaction.atomic
def create_dataset(user: User, name: str) -> Scope:
    """An empty dataset, which awaits `store_wordlist`."""
    dataset = Dataset.objects.create(name=name[:200])
    Membership.objects.create(dataset=dataset, user=user, role=Role.OWNER)
    return Scope(user, dataset, Layer.objects.create(dataset=dataset), Role.OWNER)


@transaction.atomic
def store_wordlist(scope: Scope, wordlist: plain.Wordlist, warnings: Sequence[str] = ()) -> None:
    """Fill an empty dataset. This is the state that its history starts from."""
    dataset = scope.dataset
    forms = _store_words(dataset, wordlist)
    store_judgments(scope.layer, wordlist, forms)
    Origin.objects.create(
        dataset=dataset, bibliography=wordlist.bibliography, carried=wordlist.origin, warnings=list(warnings)
    )
    dataset.transcription = wordlist.transcription
    dataset.ready = True
    dataset.save(update_fields=["transcription", "ready"])
    reserve_identifiers(dataset, wordlist)


def reserve_identifiers(dataset: Dataset, wordlist: plain.Wordlist) -> None:
    """New rows must not take the ID of one of the file's, even of one that is only carried along."""
    tables = (wordlist.languages, wordlist.concepts, wordlist.forms, wordlist.sets)
    identifiers = chain((row.id for table in tables for row in table), [wordlist.origin.get("highest_id", "")])
    dataset.next_identifier = max(dataset.next_identifier, first_free_number(identifiers))
    dataset.save(update_fields=["next_identifier"])


def _store_words(dataset: Dataset, wordlist: plain.Wordlist) -> dict[str, int]:
    Language.objects.bulk_create(
        Language(
            dataset=dataset,
            identifier=language.id,
            name=language.name,
            glottocode=language.glottocode,
            group=language.group,
            extra=language.extra,
            position=position,
        )
        for position, language in enumerate(wordlist.languages)
    )
    Concept.objects.bulk_create(
        Concept(
            dataset=dataset,
            identifier=concept.id,
            name=concept.name,
            concepticon_id=concept.concepticon_id,
            extra=concept.extra,
            position=position,
        )
        for position, concept in enumerate(wordlist.concepts)
    )
    languages = dict(dataset.languages.values_list("identifier", "pk"))
    concepts = dict(dataset.concepts.values_list("identifier", "pk"))
    insert_rows(
        Form,
        [
            "dataset_id",
            "identifier",
            "language_id",
            "concept_id",
            "text",
            "segments",
            "guessed",
            "note",
            "sources",
            "extra",
        ],
        (
            (
                dataset.pk,
                form.id,
                languages[form.language],
                concepts[form.concept],
                form.text,
                " ".join(form.segments),
                form.guessed,
                form.note,
                as_json(form.sources),
                as_json(form.extra),
            )
            for form in wordlist.forms
        ),
    )
    return dict(dataset.forms.values_list("identifier", "pk"))


def store_judgments(layer: Layer, wordlist: plain.Wordlist, forms: dict[str, int]) -> None:
    """Fill an empty layer. A concept with nothing left to judge counts as reviewed."""
    insert_rows(
        CognateSet,
        ["layer_id", "identifier", "proto_form", "note", "sources", "ignored_columns", "extra"],
        (
            (
                layer.pk,
                each.id,
                each.proto_form,
                each.note,
                *map(as_json, (each.sources, each.ignored_columns, each.extra)),
            )
            for each in wordlist.sets
        ),
    )
    sets = dict(layer.sets.values_list("identifier", "pk"))
    insert_rows(
        Judgment,
        [
            "layer_id",
            "identifier",
            "form_id",
            "cognate_set_id",
            "span",
            "alignment",
            "doubt",
            "note",
            "sources",
            "extra",
        ],
        (
            (
                layer.pk,
                judgment.id,
                forms[judgment.form],
                sets[judgment.cognate_set],
                write_span(judgment.span),
                " ".join(judgment.alignment),
                judgment.doubt,
                judgment.note,
                as_json(judgment.sources),
                as_json(judgment.extra),
            )
            for judgment in wordlist.judgments
        ),
    )
    Loan.objects.bulk_create(
        Loan(layer_id=layer.pk, form_id=forms[form.id], source=form.loan_source) for form in wordlist.forms if form.loan
    )
    spans = defaultdict(list)
    for judgment in wordlist.judgments:
        spans[judgment.form].append(judgment.span)
    complete = {
        name
        for name, words in wordlist.forms_by_concept().items()
        if any(spans[word.id] for word in words)
        and not any(left_to_judge(word.segments, spans[word.id], is_loan=word.loan) for word in words)
    }
    Sheet.objects.bulk_create(
        Sheet(layer=layer, concept=concept, status=Status.REVIEWED if concept.identifier in complete else Status.OPEN)
        for concept in layer.dataset.concepts.all()
    )


def load_wordlist(layer: Layer, *, whole: bool = True, of_concepts: Collection[int] | None = None) -> plain.Wordlist:
    """The words with one layer's judgments, at one moment, whose revision is left in `layer.dataset`.

    Without `whole`, what only an export needs stays behind: sources, extra columns, carried tables.
    `of_concepts` limits the forms and their judgments to the concepts of those ids.
    """
    dataset = layer.dataset
    forms, judgments = dataset.forms.all(), layer.judgments.all()
    if of_concepts is not None:
        forms, judgments = forms.filter(concept__in=of_concepts), judgments.filter(form__concept__in=of_concepts)
    with steady_dataset(dataset):
        wordlist = load_words(layer, forms, whole=whole)
        if whole and (origin := Origin.objects.filter(dataset=dataset).first()):
            wordlist.bibliography, wordlist.origin = origin.bibliography, origin.carried
        sets = _load_sets(layer, _retired_sets(layer, wordlist.origin) if whole else {}, whole=whole)
        wordlist.sets, wordlist.judgments = list(sets.values()), _load_judgments(judgments, sets, whole=whole)
    return wordlist


def load_words(layer: Layer, wanted: QuerySet[Form], *, whole: bool) -> plain.Wordlist:
    """With the layer's loans, and without its judgments."""
    dataset = layer.dataset
    languages = {
        row.pk: plain.Language(row.identifier, row.name, row.glottocode, row.group, row.extra)
        for row in dataset.languages.all()
    }
    concepts = {
        row.pk: plain.Concept(row.identifier, row.name, row.concepticon_id, row.extra) for row in dataset.concepts.all()
    }
    loans = dict(layer.loans.values_list("form_id", "source"))
    columns = ["pk", "identifier", "language_id", "concept_id", "text", "segments", "guessed", "note"]
    forms = []
    for pk, name, language, concept, text, segments, guessed, note, sources, extra in _rows(wanted, columns, whole):
        form = plain.Form(
            name,
            languages[language].id,
            concepts[concept].id,
            text,
            tuple(segments.split()),
            note=note,
            guessed=guessed or not segments,
        )
        if pk in loans:
            form.loan, form.loan_source = True, loans[pk]
        forms.append(_with_carried(form, sources, extra))
    return plain.Wordlist(
        list(languages.values()),
        list(concepts.values()),
        forms,
        name=dataset.name,
        transcription=dataset.alphabet,
    )


def _retired_sets(layer: Layer, origin: dict[str, Any]) -> dict[int, str]:
    """The merged and emptied sets whose rows in a file must outlive them, each with the ID of its heir, if any."""
    wanted = Q(merged_into__isnull=False) & ~Q(extra={})
    removed = CognateSet.all_objects.filter(layer=layer, removed=True)
    if removed.filter(created_in=0).exists() and lists_sets(origin):
        wanted |= Q(created_in=0)
    return dict(
        removed.filter(wanted).values_list(
            "pk", Coalesce("merged_into__identifier", Value(""), output_field=TextField())
        )
    )


def _load_sets(layer: Layer, retired: dict[int, str], *, whole: bool) -> dict[int, plain.CognateSet]:
    sets = {}
    wanted = CognateSet.all_objects.filter(Q(removed=False) | Q(pk__in=retired), layer=layer)
    columns = ["pk", "identifier", "proto_form", "note", "ignored_columns"]
    for pk, name, proto_form, note, ignored, sources, extra in _rows(wanted, columns, whole):
        cognate_set = plain.CognateSet(name, proto_form, note, ignored_columns=tuple(ignored))
        sets[pk] = _with_carried(cognate_set, sources, extra)
        if heir := retired.get(pk):
            cognate_set.extra[MERGED_INTO] = heir
    return sets


def _load_judgments(
    wanted: QuerySet[Judgment], sets: dict[int, plain.CognateSet], *, whole: bool
) -> list[plain.Judgment]:
    judgments = []
    columns = ["identifier", "form__identifier", "cognate_set_id", "span", "doubt", "alignment", "stale", "note"]
    for name, form, set_id, span, doubt, alignment, stale, note, sources, extra in _rows(wanted, columns, whole):
        aligned = () if stale else tuple(alignment.split())
        judgment = plain.Judgment(form, sets[set_id].id, read_span(span) if span else (), doubt, aligned, note, id=name)
        judgments.append(_with_carried(judgment, sources, extra))
    return judgments


def _rows(wanted: QuerySet[Any], columns: list[str], whole: bool) -> QuerySet[Any]:
    """The columns, and then the sources and the extra columns as JSON text."""
    carried = [json_text("sources"), json_text("extra")] if whole else [Value("[]"), Value("{}")]
    return wanted.order_by("pk").values_list(*columns, *carried)


def _with_carried(item: Carrying, sources: str, extra: str) -> Carrying:
    if sources != "[]":
        item.sources = tuple(orjson.loads(sources))
    if extra != "{}":
        item.extra = orjson.loads(extra)
    return item
