import pytest

from tests import site
from tests.api import Api
from tests.simulated import AWKWARD_NAMES, evolve


@pytest.fixture
def family():
    family = evolve(AWKWARD_NAMES, 60)
    for clade, group in zip(family.tree.children, ("East", "West"), strict=True):
        for language in family.wordlist.languages:
            language.group = group if language.name in clade.leaf_names() else language.group
    return family


@pytest.fixture
def scope(user, family):
    return site.make_dataset(user, family.wordlist)


@pytest.fixture
def api(scope):
    return Api(scope)


@pytest.fixture
def build(api):
    """Builds a tree or a curve through the API, and gives it as the API then does."""

    def built(kind="trees", **settings):
        started = api.post(f"{kind}/", 201, **settings)
        site.finish_jobs()
        job = api.get(f"/jobs/{started['job']}/")
        assert job["state"] == "done", job["error"]
        return api.get(f"{kind}/{started['id']}/")

    return built
