import os
from collections.abc import Iterator
from contextlib import contextmanager

import django


@contextmanager
def scratch_database() -> Iterator[str]:
    """Sets Django up on an empty database, and gives its vendor: SQLite, or one beside `DATABASE_URL`."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    import cognateweb.celery  # noqa: F401  (the broker that jobs are sent to)

    django.setup()
    from django.db import connection

    name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, serialize=False)
    try:
        yield connection.vendor
    finally:
        connection.creation.destroy_test_db(name, verbosity=0)
