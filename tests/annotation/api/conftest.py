import pytest

from tests.api import Api


@pytest.fixture
def api(scope):
    """The owner of a small dataset that nobody has judged."""
    return Api(scope)


@pytest.fixture
def judged_api(judged):
    return Api(judged)
