import pytest

from annotation.access.models import Role
from tests.site import add_member


@pytest.fixture
def ann(scope):
    return add_member(scope, "ann", Role.ANNOTATOR)


@pytest.fixture
def bo(scope):
    return add_member(scope, "bo", Role.ANNOTATOR)
