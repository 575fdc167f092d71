from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.formats.newick import parse_newick, to_newick
from engine.formats.nexus import parse_tree
from engine.trees.rooting import rooted
from tests.simulated import AWKWARD_NAMES, random_tree


@given(
    st.lists(st.text("aǃ普 \t\n'\"()[],:;_1.-\u00a0", min_size=1), min_size=2, max_size=6, unique=True)
    | st.just(AWKWARD_NAMES)
)
def test_any_names_come_back_as_they_were(names):
    tree = random_tree(names)
    assert parse_newick(to_newick(tree)).leaf_names() == tree.leaf_names()


@given(st.text("(),:;'[] AB1.\n#", max_size=20), st.sampled_from(["", "#NEXUS\nbegin trees; tree t = "]))
def test_any_text_gives_a_tree_or_a_message(text, head):
    with suppress(InputError):
        assert parse_tree(head + text).children


@pytest.mark.parametrize(("label", "support"), [("95", 0.95), ("0.95", 0.95), ("1", 0.01), ("Germanic", None)])
def test_support_is_read_in_percent_or_as_a_share(label, support):
    assert parse_newick(f"((A,B){label}:0.1,C,D);").children[0].support == support


def test_a_tree_as_people_type_it_is_read():
    tree = parse_newick("[&R] ( Old Norse : 1e-2 ,\r\n (K'iche', B[note]:2) ) ")
    assert [(leaf.name, leaf.length) for leaf in tree.leaves()] == [("Old Norse", 0.01), ("K'iche'", None), ("B", 2)]


@pytest.mark.parametrize(
    ("text", "message"),
    [("((A,B),C;", "never close"), ("(A,B));", "character 6"), ("(A:x,B);", "branch length"), ("hello", "looks like")],
)
def test_a_broken_tree_says_what_is_wrong(text, message):
    with pytest.raises(InputError, match=message):
        parse_newick(text)


def test_a_nexus_tree_is_translated():
    text = (
        "#NEXUS\n[a; note]\nBegin trees;\n Translate 1 'Old; Norse', 2 B,\n3 C;\ntree a = [&U] ((1[&r=1]:1,2),3);\nEnd;"
    )
    assert parse_tree(text).leaf_names() == ["Old; Norse", "B", "C"]


def test_a_very_deep_tree_needs_no_recursion():
    text = "(" * 1500 + "A" + "".join(f",L{number})" for number in range(1500)) + ";"
    assert len(parse_newick(to_newick(rooted(parse_newick(text), ["A"]))).leaves()) == 1501
