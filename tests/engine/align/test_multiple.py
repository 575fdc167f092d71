from hypothesis import given
from hypothesis import strategies as st

from engine.align.multiple import align_groups, align_words, extend_alignment

WORDS = st.lists(st.lists(st.sampled_from([*"ptkmnrsaiu+", "⁵⁵", "水"]), max_size=7), max_size=8)


def without_gaps(rows):
    return [[cell for cell in row if cell != "-"] for row in rows]


def test_corresponding_sounds_share_a_column():
    words = ["d ɔ x t ə r", "t ɔ x t ɐ", "d ɔː t ə", "d ɔ t ə r", "d u k t eː"]
    assert [" ".join(row) for row in align_words([word.split() for word in words])] == [
        "d ɔ x t ə r",
        "t ɔ x t ɐ -",
        "d ɔː - t ə -",
        "d ɔ - t ə r",
        "d u k t eː -",
    ]


def test_a_simple_word_goes_under_its_part_of_a_compound():
    rows = align_words([["tʰ", "ai", "⁵¹", "+", "j", "a", "ŋ", "³⁵"], ["j", "o", "ŋ", "²¹"]])
    assert " ".join(rows[1]) == "- - - - j o ŋ ²¹"


@given(WORDS)
def test_rows_are_of_one_length_keep_their_sounds_and_do_not_depend_on_order(words):
    rows = align_words(words)
    assert without_gaps(rows) == words
    assert all(set(column) != {"-"} for column in zip(*rows, strict=True))
    assert align_words(words[::-1]) == rows[::-1]


def test_a_whole_concept_is_aligned_through_a_sample_of_its_words():
    words = [[first, vowel, "n", *ending] for first in "ptkbdg" for vowel in "aeiou" for ending in ("", "a", "is")]
    rows = align_words(words)
    assert without_gaps(rows) == words
    assert len({row.index("n") for row in rows}) == 1


@given(WORDS, WORDS)
def test_extending_keeps_every_column_of_the_fixed_rows(first, later):
    fixed = [("-", *row) if number % 2 else (*row, "-") for number, row in enumerate(align_words(first))]
    rows = extend_alignment(fixed, later)
    assert without_gaps(rows) == first + later
    assert len({len(row) for row in rows}) <= 1

    def filled_columns(rows):
        return [column for column in zip(*rows, strict=True) if set(column) != {"-"}]

    assert filled_columns(rows[: len(fixed)]) == filled_columns(fixed)


def test_a_new_word_follows_a_persons_columns():
    rows = extend_alignment([["h", "u", "n", "-", "d"], ["k", "a", "n", "e", "-"]], [["h", "ɔ", "n", "t"]])
    assert " ".join(rows[2]) == "h ɔ n - t"


@given(st.lists(WORDS, max_size=4))
def test_groups_come_out_together_as_each_does_alone(groups):
    together = align_groups([list(map(tuple, words)) for words in groups], "ipa")
    assert together == [align_words(words) for words in groups]
