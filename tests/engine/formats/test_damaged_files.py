import random

import pytest

from tests.engine.formats.damage import damaged, seeds, try_as_text, try_in_a_zip


@pytest.mark.parametrize("sample", range(4))
def test_damaged_text_gives_a_wordlist_or_an_input_error(sample):
    data = seeds()[sample]
    for seed in range(50):
        try_as_text(damaged(data, random.Random(seed)))


def test_a_damaged_archive_gives_a_wordlist_or_an_input_error():
    for seed in range(120):
        try_in_a_zip(random.Random(seed))
