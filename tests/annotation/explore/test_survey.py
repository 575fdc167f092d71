import random
from contextlib import suppress

import pytest

from annotation.explore.survey import Survey, survey_of
from annotation.history.undo import undo_last
from engine.errors import InputError
from tests import site
from tests.annotation.history.test_restore import change_the_lists
from tests.annotation.history.test_undo_property import random_edit


@pytest.mark.parametrize("seed", range(2))
def test_a_survey_that_is_kept_up_to_date_equals_a_fresh_one(user, seed):
    scope, chance = site.make_dataset(user, site.small_wordlist(judged=bool(seed))), random.Random(seed)
    first = survey_of(scope)
    assert survey_of(scope) is first
    site.propose(scope)
    for _ in range(40):
        with suppress(InputError):
            chance.choice([random_edit] * 4 + [change_the_lists, lambda scope, _: undo_last(scope)])(scope, chance)
        kept, fresh = survey_of(scope), Survey(scope.layer)
        assert kept.wordlist == fresh.wordlist
        assert kept.form_pks.items() >= fresh.form_pks.items()
    assert scope.dataset.revision > 15
