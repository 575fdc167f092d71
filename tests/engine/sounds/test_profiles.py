import random

import pytest
import segments

from engine.errors import InputError
from engine.formats.profile_files import read_profile, write_profile
from engine.sounds.profiles import draft_profile, likely_digraphs
from engine.sounds.segmentation import segment

PROFILE = "Grapheme\tIPA\tNote\ns\ts\nsch\tʃ\nch\tx\nc\tk\nh\tNULL\nx\tk s\na\ta\naa\taː\n".encode()


def test_the_longest_grapheme_wins_and_the_rest_is_read_as_ipa():
    profile = read_profile(PROFILE)
    assert profile.segment("Schaax-tʰach ha") == ("ʃ", "aː", "k", "s", "+", "tʰ", "a", "x", "_", "a")
    assert profile.segment("cʰa̰") == ("kʰ", "a̰")
    assert profile.uncovered("schat-o") == ["t", "o"]


def test_a_rule_may_hold_only_at_the_edge_of_a_word():
    profile = read_profile(b"Grapheme\tIPA\n^s\tz\nd$\tt\n^\tNULL\n")
    assert profile.segment("sdsd sa") == ("z", "d", "s", "t", "_", "z", "a")


def test_the_segments_library_reads_our_file_and_agrees(tmp_path):
    profile = read_profile(PROFILE)
    (tmp_path / "profile.tsv").write_bytes(write_profile(profile))
    tokenizer = segments.Tokenizer(str(tmp_path / "profile.tsv"))
    rng = random.Random(0)
    for _ in range(200):
        word = "".join(rng.choices("schxa", k=rng.randint(1, 8)))
        assert profile.segment(word) == tuple(tokenizer(word, column="IPA").split())


def test_a_draft_changes_nothing_and_digraphs_are_suggested():
    texts = ["shaata", "ngatʰi", "Sha ko"]
    draft = draft_profile(texts)
    assert likely_digraphs(texts, draft) == ["sh", "aa", "ng"]
    assert [draft.segment(text) for text in texts] == [segment(text) for text in texts]


@pytest.mark.parametrize(("data", "cause"), [(b"a\tb\n", "Grapheme"), (b"Grapheme\tIPA\na\tb\na\tc\n", "Row 3")])
def test_a_bad_profile_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        read_profile(data)
