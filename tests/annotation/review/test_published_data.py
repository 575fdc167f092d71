"""What edits do to the columns, citations and tables that a dataset came with."""

import pytest

from annotation.explore.survey import survey_of
from annotation.history.restore import restore
from annotation.history.subjects import find_subject
from annotation.history.undo import undo_last
from annotation.review import judging
from annotation.review.board import Board
from tests.annotation.exchange.files import imported
from tests.api import Api
from tests.needs import shared
from tests.published import exported_tables, published_dataset
from tests.site import board_of, key_of, seen


@pytest.fixture
def scope(user):
    return published_dataset(user)


def move_gheg(scope):
    board = board_of(scope, "fruit")
    return judging.move(scope, seen(board), [key_of(board, "Gheg")], "A")


def test_moving_a_lone_word_changes_its_judgment_and_leaves_both_sets_as_they_were(scope, signed_in):
    before = exported_tables(scope)
    edit = move_gheg(scope)
    before["cognates.csv"][2] = {"ID": "3", "Form_ID": "sq-1", "Cognateset_ID": "1"}
    assert exported_tables(scope) == before
    assert edit.summary == "Moved Gheg pemë to A in “fruit”; set 2 stays, without words; 1 judgment loses its citations"
    assert [row["link"].name for row in signed_in.get(scope.url("sets", only="empty")).context["rows"]] == ["set 2"]
    assert "A Balkan word." in signed_in.get(scope.url("set", survey_of(scope).set_pks["2"])).text


def test_withdrawing_a_lone_word_through_the_api_leaves_its_set_too(scope):
    before, api = exported_tables(scope), Api(scope)
    api.delete(f"judgments/{scope.layer.judgments.get(identifier='3').pk}/", version=0)
    del before["cognates.csv"][2]
    assert exported_tables(scope) == before


@pytest.mark.parametrize("how", ["merge", "link"])
def test_an_absorbed_set_keeps_its_columns_and_the_rows_that_name_it(scope, signed_in, how):
    before, board = exported_tables(scope), board_of(scope, "fruit")
    heir = scope.layer.sets.get(identifier="1" if how == "merge" else "3")
    if how == "merge":
        judging.merge(scope, seen(board), "B", "A")
    else:
        judging.join_set(scope, seen(board), "B", heir.pk)
    after = exported_tables(scope)
    assert after["cognatesets.csv"][1] == before["cognatesets.csv"][1] | {"Merged_Into": heir.identifier}
    assert after["loans.csv"] == before["loans.csv"]
    # Orel set the word apart from the others for ‘fruit’, and said nothing of ‘tree’.
    assert after["cognates.csv"][2].get("Source") == (None if how == "merge" else "Orel")
    shown = signed_in.get(scope.url("set", heir.pk)).context["source_rows"]
    assert shown[1:] == [
        ("Set 2", {"Justification": "A Balkan word."}),
        ("Set 2 in loans.csv", {"Cognateset_ID": "2", "Source_languoid": "Latin"}),
    ]
    undo_last(scope)
    assert exported_tables(scope) == before


def test_a_word_that_is_split_off_no_longer_cites_the_source_that_it_contradicts(scope):
    board = board_of(scope, "tree")
    judging.split(scope, seen(board), [key_of(board, "English")])
    assert [row.get("Source") for row in exported_tables(scope)["cognates.csv"][4:]] == ["Kluge[4]", "Kluge[4]", None]


@pytest.mark.parametrize("direction", [("fruit", "3"), ("tree", "1")])
def test_restoring_a_linked_concept_takes_its_description_off_the_other_set(scope, direction):
    before, (concept, far) = exported_tables(scope), direction
    board = board_of(scope, concept)
    judging.join_set(scope, seen(board), "A", scope.layer.sets.get(identifier=far).pk)
    restore(scope, find_subject(scope, "concept", board.concept.pk), 0, None)
    assert exported_tables(scope) == before


def test_a_column_that_lists_some_of_a_words_sets_follows_only_those(user):
    scope = imported(user, shared("cldf/mixtecansubgrouping.zip").read_bytes())
    judgment = scope.layer.judgments.get(identifier="AbasoloValleMixtec-64_mushroom-1-1")
    board = Board(scope, judgment.form.concept_id)
    judging.split(scope, seen(board), [row.key for row in board.rows.values() if row.judgment == judgment])
    judgment.refresh_from_db()
    row = next(one for one in exported_tables(scope)["forms.csv"] if one["ID"] == judgment.form.identifier)
    assert (row["Partial_Cognacy_Broad"], row["Partial_Cognacy_Fine"]) == (judgment.cognate_set.identifier, "455T")
