from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection

from annotation.wordlists.models import Dataset

_reading = ContextVar("reading", default=False)


@contextmanager
def steady_reading() -> Iterator[None]:
    """Reads in this block all see one moment of the database, and hold up no writer. It must not write.

    `atomic` will not do: on SQLite it takes the write lock, and on Postgres each query sees newer commits.
    """
    if connection.in_atomic_block or _reading.get():
        yield
        return
    sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        token = _reading.set(True)
        try:
            yield
        finally:
            _reading.reset(token)
            cursor.execute("COMMIT")


@contextmanager
def steady_dataset(dataset: Dataset) -> Iterator[None]:
    """Reads see one moment of the dataset, whose row is read anew. Within a write, that takes making its edits wait."""
    with steady_reading():
        locking = Dataset.objects.select_for_update(no_key=True) if connection.in_atomic_block else None
        dataset.refresh_from_db(from_queryset=locking)
        yield
