import subprocess
import sys

import pytest
from hypothesis import settings

import cognateweb.celery  # noqa: F401  (the broker that jobs are sent to)
from tests import site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def user(db):
    return site.make_user("owner")


@pytest.fixture
def scope(user):
    """The owner, in a small dataset that nobody has judged."""
    return site.make_dataset(user, site.small_wordlist())


@pytest.fixture
def judged(user):
    """The owner, in the same dataset with every word judged."""
    return site.make_dataset(user, site.small_wordlist(judged=True))


@pytest.fixture
def signed_in(client, user):
    client.force_login(user)
    return client


@pytest.fixture
def worker(transactional_db):
    """A real Celery worker, for both queues."""
    command = [sys.executable, "-m", "cognateweb", "worker", "--exit-with-parent"]
    with subprocess.Popen(
        command, env=site.site_environment(), stdin=subprocess.PIPE, start_new_session=True
    ) as process:
        yield process
