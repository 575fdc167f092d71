"""Between the database and the engine's `Wordlist`."""

from collections.abc import Collection, Sequence
from itertools import chain

from django.db import transaction
from django.db.models import QuerySet

from annotation.access.models import Membership, Role
from annotation.access.scope import Scope
from annotation.accounts.models import User
from annotation.history.draft import first_free_number
from annotation.review.models import CognateSet, Judgment, Loan, Sheet, Status, read_span, write_span
from annotation.wordlists.bulk import as_json, insert_rows
from annotation.wordlists.models import Concept, Dataset, Form, Language, Layer, Origin
from annotation.wordlists.steady import steady_reading
from engine import wordlist as plain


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
        ["dataset_id", "identifier", "language_id", "concept_id", "text", "segments", "note", "sources", "extra"],
        (
            (
                dataset.pk,
                form.id,
                languages[form.language],
                concepts[form.concept],
                form.text,
                " ".join(form.segments),
                form.note,
                as_json(form.sources),
                as_json(form.extra),
            )
            for form in wordlist.forms
        ),
    )
    return dict(dataset.forms.values_list("identifier", "pk"))


def store_judgments(layer: Layer, wordlist: plain.Wordlist, forms: dict[str, int]) -> None:
    """Fill an empty layer. A concept whose words are all judged counts as reviewed."""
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
    judged = wordlist.word_sets()
    complete = {name for name, words in wordlist.forms_by_concept().items() if all(w.id in judged for w in words)}
    Sheet.objects.bulk_create(
        Sheet(layer=layer, concept=concept, status=Status.REVIEWED if concept.identifier in complete else Status.OPEN)
        for concept in layer.dataset.concepts.all()
    )


def load_wordlist(layer: Layer, *, whole: bool = True, of_concepts: Collection[int] | None = None) -> plain.Wordlist:
    """The words with one layer's judgments, at one moment, whose revision is left in `layer.dataset`.

    Without `whole`, what only an export needs stays behind: sources, extra columns, carried tables.
    `of_concepts` limits the forms and their judgments to the concepts of those ids.
    """
    with steady_reading():
        dataset = layer.dataset
        dataset.refresh_from_db()
        forms, judgments = dataset.forms.all(), layer.judgments.all()
        if of_concepts is not None:
            forms, judgments = forms.filter(concept__in=of_concepts), judgments.filter(form__concept__in=of_concepts)
        wordlist = load_words(dataset, layer, forms, whole=whole)
        wordlist.sets, wordlist.judgments = load_judgments(layer, judgments, whole=whole)
        if whole and (origin := Origin.objects.filter(dataset=dataset).first()):
            wordlist.bibliography, wordlist.origin = origin.bibliography, origin.carried
    return wordlist


def load_words(dataset: Dataset, layer: Layer, wanted: QuerySet[Form], *, whole: bool) -> plain.Wordlist:
    languages = {
        row.pk: plain.Language(row.identifier, row.name, row.glottocode, row.group, row.extra)
        for row in dataset.languages.all()
    }
    concepts = {
        row.pk: plain.Concept(row.identifier, row.name, row.concepticon_id, row.extra) for row in dataset.concepts.all()
    }
    loans = dict(layer.loans.values_list("form_id", "source"))
    columns = ["pk", "identifier", "language_id", "concept_id", "text", "segments", "note"]
    rows = wanted.order_by("pk").values_list(*columns, *(["sources", "extra"] if whole else []))
    forms = []
    for pk, name, language, concept, text, segments, note, *rest in rows:
        form = plain.Form(name, languages[language].id, concepts[concept].id, text, tuple(segments.split()), note=note)
        if pk in loans:
            form.loan, form.loan_source = True, loans[pk]
        if whole:
            form.sources, form.extra = tuple(rest[0]), rest[1]
        forms.append(form)
    return plain.Wordlist(
        list(languages.values()),
        list(concepts.values()),
        forms,
        name=dataset.name,
        transcription=dataset.alphabet,
    )


def load_judgments(
    layer: Layer, wanted: QuerySet[Judgment], *, whole: bool
) -> tuple[list[plain.CognateSet], list[plain.Judgment]]:
    export_only = ["sources", "extra"] if whole else []
    sets = {}
    set_rows = layer.sets.order_by("pk").values_list(
        "pk", "identifier", "proto_form", "note", "ignored_columns", *export_only
    )
    for pk, name, proto_form, note, ignored, *rest in set_rows:
        sets[pk] = plain.CognateSet(name, proto_form, note, ignored_columns=tuple(ignored))
        if whole:
            sets[pk].sources, sets[pk].extra = tuple(rest[0]), rest[1]
    columns = ["identifier", "form__identifier", "cognate_set_id", "span", "doubt", "alignment", "stale", "note"]
    judgments = []
    for name, form, set_id, span, doubt, alignment, stale, note, *rest in wanted.order_by("pk").values_list(
        *columns, *export_only
    ):
        aligned = () if stale else tuple(alignment.split())
        judgment = plain.Judgment(form, sets[set_id].id, read_span(span), doubt, aligned, note, id=name)
        if whole:
            judgment.sources, judgment.extra = tuple(rest[0]), rest[1]
        judgments.append(judgment)
    return list(sets.values()), judgments
