"""The one way to change words and judgments."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from annotation.access.scope import Scope
from annotation.history import consequences
from annotation.history.draft import Draft
from annotation.history.models import Edit, Touch
from annotation.prepared import prepared
from annotation.review.models import Sheet
from annotation.wordlists.models import Dataset, Layer

edited = Signal()  # sent with `draft`, inside the edit's transaction


class AlreadyApplied(Exception):
    """An edit with this key is stored: the client has repeated a request whose answer it missed."""

    def __init__(self, edit: Edit) -> None:
        self.edit = edit


def lock_dataset(dataset: Dataset) -> Dataset:
    """Edits of a dataset take turns. That gives its history one order, and leaves no locks to take in sequence."""
    if found := _locked(dataset.pk):
        return found[0]
    raise Dataset.DoesNotExist


@prepared
def _locked(dataset: int) -> QuerySet[Dataset]:
    return Dataset.objects.select_for_update(no_key=True).filter(pk=dataset)


@contextmanager
def editing(scope: Scope, kind: str, summary: str = "", *, key: str | None = None) -> Iterator[Draft]:
    """One atomic, undoable edit. Read the rows to change inside the block, where no one else can change them."""
    with transaction.atomic():
        draft = Draft(scope, lock_dataset(scope.dataset), kind, summary)
        if key and (earlier := Edit.objects.filter(dataset=scope.dataset, author=scope.user, key=key).first()):
            raise AlreadyApplied(earlier)
        if scope.layer.kind == Layer.Kind.BLIND:
            scope.layer.refresh_from_db()  # its round may have closed while this edit waited
        if not scope.can_edit:
            raise PermissionDenied("You may read these judgments, but not change them.")
        yield draft
        if draft.changes:
            _save(draft, key)


def _save(draft: Draft, key: str | None) -> None:
    scope, dataset = draft.scope, draft.dataset
    draft.flush()
    if draft.changes_words:
        if not scope.can_edit_words:
            raise PermissionDenied("Words are shared by everyone, so they cannot be changed in a blind round.")
        consequences.refuse_orphans(draft)
        consequences.refuse_namesakes(draft)
        dataset.words_revision = draft.number
    consequences.keep_sets_in_use(draft)
    consequences.add_sheets(draft)
    concepts = consequences.touched_concepts(draft)
    consequences.update_sheets(draft, concepts)
    draft.flush()

    draft.saved = Edit.objects.create(
        dataset=dataset,
        number=draft.number,
        layer=scope.layer,
        author=scope.user,
        kind=draft.kind,
        summary=consequences.full_summary(draft),
        changes=draft.changes,
        reverts=draft.reverts,
        key=key or None,
    )
    subjects = {
        Touch.Subject.CONCEPT: concepts | {sheet.concept_id for sheet, _ in draft.changed(Sheet)},
        Touch.Subject.SET: consequences.touched_sets(draft),
    }
    Touch.objects.bulk_create(
        Touch(edit=draft.saved, subject=subject, subject_id=pk) for subject, pks in subjects.items() for pk in pks
    )
    dataset.revision = draft.number
    dataset.save(update_fields=["revision", "words_revision", "next_identifier"])
    scope.dataset.revision, scope.dataset.words_revision = dataset.revision, dataset.words_revision
    edited.send(Edit, draft=draft)
