import pytest

from annotation.access.models import Role
from annotation.errors import Conflict
from annotation.history.undo import undo_last
from annotation.review import alignments, judging, morphemes
from annotation.wordlists.store import load_wordlist
from annotation.wordlists.words import correct_form
from engine.errors import InputError
from tests.site import add_member, board_of, key_of, seen


def shown(scope, concept="hand", letter="A"):
    board = board_of(scope, concept)
    alignment = alignments.align_group(board, board.group(letter))
    return {board.language_name(row): " ".join(cells) for row, cells in alignment.cells.items()}, alignment.ignored


def edit(scope, service, language, column):
    board = board_of(scope, "hand")
    service(scope, seen(board), [key_of(board, language)], column)


def test_a_gap_is_added_and_removed(judged):
    edit(judged, alignments.add_gap, "English", 3)
    rows, _ = shown(judged)
    assert (rows["English"], rows["German"]) == ("h æ n - d", "h a n t -")
    edit(judged, alignments.remove_gap, "English", 3)
    assert shown(judged)[0]["German"] == "h a n t"
    with pytest.raises(InputError, match="no gap"):
        edit(judged, alignments.remove_gap, "English", 3)


def test_a_persons_alignment_and_left_out_column_outlast_a_new_member(judged):
    edit(judged, alignments.add_gap, "English", 3)
    edit(judged, alignments.toggle_column, "English", 4)
    board = board_of(judged, "hand")
    judging.move(judged, seen(board), [key_of(board, "Italian")], "A")
    rows, ignored = shown(judged)
    english, german = rows["English"].split(), rows["German"].split()
    assert ignored == {english.index("d")}
    assert german.index("t") < english.index("d")
    assert len(rows["Italian"].split()) == len(english)


def test_a_corrected_word_marks_its_alignment_stale_until_someone_keeps_it(judged):
    edit(judged, alignments.add_gap, "English", 3)
    board = board_of(judged, "hand")
    row = board.row(key_of(board, "Dutch"))
    correct_form(judged, row.form.pk, row.form.version, text="ɦɑntə")
    board = board_of(judged, "hand")
    assert board.row(row.key).judgment.stale
    assert [one.alignment for one in load_wordlist(judged.layer).judgments if one.form == row.form.identifier] == [()]
    alignments.keep_alignment(judged, seen(board), [row.key])
    kept = board_of(judged, "hand").row(row.key).judgment
    assert (kept.stale, kept.alignment.split()[0]) == (False, "ɦ")


def test_realigning_hands_the_set_back_to_the_machine(judged):
    before = shown(judged)
    edit(judged, alignments.add_gap, "English", 0)
    alignments.realign(judged, seen(board_of(judged, "hand")), "A")
    assert shown(judged) == before


def by_morpheme(scope):
    return board_of(scope, "hand", morphemes=True)


def boundary(scope, language, index):
    board = by_morpheme(scope)
    morphemes.toggle_boundary(scope, seen(board), key_of(board, language), index)


def judge(scope, *spellings):
    board = by_morpheme(scope)
    judging.split(scope, seen(board), [key for key, row in board.rows.items() if row.spelling in spellings])


def test_a_slice_follows_its_sounds_when_a_boundary_comes_before_it(scope):
    boundary(scope, "Italian", 3)
    judge(scope, "o")
    boundary(scope, "Italian", 1)
    (judged,) = [row for row in by_morpheme(scope).rows.values() if row.judgment]
    assert (judged.form.segments, judged.span, judged.judgment.stale) == ("m + a n + o", (5,), False)


def test_a_boundary_inside_a_judged_morpheme_leaves_the_rest_unjudged(scope):
    judge(scope, "hænd")
    boundary(scope, "English", 3)
    rows = [row for row in by_morpheme(scope).rows.values() if row.form.text == "hænd"]
    assert [(row.spelling, row.judgment and row.judgment.stale) for row in rows] == [("hæn", True), ("d", None)]


def test_a_boundary_is_not_undone_under_someone_elses_slices(scope):
    boundary(scope, "English", 3)
    judge(add_member(scope, "student", Role.ANNOTATOR), "d")
    with pytest.raises(Conflict):
        undo_last(scope)


def test_emptying_the_segments_leaves_a_morphemes_judgment_a_slice(scope):
    boundary(scope, "English", 3)
    judge(scope, "d")
    correct_form(scope, by_morpheme(scope).forms[0].pk, None, segments=[])
    assert [one.span for one in load_wordlist(scope.layer).judgments] == [(3,)]


@pytest.mark.parametrize(("strict", "expected"), [(True, [3, 2, 1]), (False, [4, 2])])
def test_word_sets_are_derived_from_morphemes(scope, strict, expected):
    boundary(scope, "English", 3)
    for spellings in (["hæn", "hant", "hɑnt", "hand"], ["d"], ["mano"]):
        judge(scope, *spellings)
    morphemes.derive_word_sets(scope, seen(by_morpheme(scope)), strict=strict)
    assert [len(group.rows) for group in board_of(scope, "hand").groups] == expected
    assert sorted(len(group.rows) for group in by_morpheme(scope).groups) == [1, 2, 4]
