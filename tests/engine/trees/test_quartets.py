import runpy
from itertools import combinations

import pytest

from engine.errors import InputError
from engine.formats.newick import parse_newick, to_newick
from engine.trees.comparison import compare, read_reference, subgroup_tree, tree_text
from engine.trees.quartets import quartet_distance
from engine.trees.tree import clades
from engine.wordlist import Language
from tests.needs import shared
from tests.simulated import random_tree

NAMES = [f"L{number}" for number in range(11)]


def resolved_quartets(tree):
    found = set()
    for clade in clades(tree, NAMES).values():
        inside = [leaf for leaf in range(len(NAMES)) if clade >> leaf & 1]
        outside = [leaf for leaf in range(len(NAMES)) if leaf not in inside]
        found |= {frozenset([near, far]) for near in combinations(inside, 2) for far in combinations(outside, 2)}
    return found


def groups(tree):
    return {"".join(sorted(node.leaf_names())) for node in tree.top_down() if node.children}


@pytest.mark.parametrize("seed", range(20))
def test_the_distance_is_that_of_counting_every_quartet(seed):
    reference, tree = random_tree(NAMES, seed, most_children=4), random_tree(NAMES, seed + 50, most_children=3)
    expected = resolved_quartets(reference)
    assert quartet_distance(reference, tree) == pytest.approx(len(expected - resolved_quartets(tree)) / len(expected))


@pytest.mark.parametrize("name", ["lexibank-leeainu", "lexibank-savelyevturkic", "list2017-huon"])
def test_the_distance_agrees_with_the_independent_scorer(name, tmp_path):
    path = shared(f"corpus/glottolog/{name}.nwk")
    reference = parse_newick(path.read_text("utf-8"))
    tree = random_tree([*reference.leaf_names(), "another"], most_children=3)
    (tmp_path / "tree.nwk").write_text(to_newick(tree), "utf-8")
    score = runpy.run_path(str(shared("tools/score.py")))["quartet_distance"]
    assert quartet_distance(reference, tree) == pytest.approx(score(path, tmp_path / "tree.nwk"))


@pytest.mark.parametrize(("reference", "message"), [("(A,B,C,D);", "resolves no"), ("((A,B),(C,X));", "3 languages")])
def test_a_reference_without_a_resolved_quartet_is_refused(reference, message):
    with pytest.raises(InputError, match=message):
        quartet_distance(parse_newick(reference), parse_newick("((A,B),(C,D));"))


def test_contradicted_clades_are_told_from_those_left_open():
    found = compare(parse_newick("(((A,B),C),(D,E),(F,G),X);"), parse_newick("((A,B,C),(D,F),E,G);"))
    marked = {"".join(node.leaf_names()): clash for node, clash in found.tree_differs.items()}
    assert marked == {"AB": False, "DE": True, "FG": True}
    assert found.only_in_tree == ["X"]


@pytest.mark.parametrize("newick", ["((A,B),(C,(D,E)));", "(A,B,(C,(D,E)));", "((((A,B),X),C),(D,E));"])
def test_a_conflict_counts_once_at_the_root_and_beside_a_language_that_the_other_lacks(newick):
    found = compare(parse_newick(newick), parse_newick("((A,C),(B,(D,E)));"))
    assert list(found.tree_differs.values()) == list(found.reference_differs.values()) == [True]


def test_a_reference_may_use_underscores_identifiers_and_glottocodes():
    languages = [
        Language("1", "A á"),
        Language("b1", "B"),
        Language("3", "C", "cccc1234"),
        Language("4", "D", "cccc1234"),
        Language("5", "E", "eeee1234"),
    ]
    text = "((a_a,b1),('Cee [cccc1234]-l-',(('A dialect [dial1234]')'Ee [eeee1234]')),Stranger);"
    tree, unmatched = read_reference(text, languages)
    assert groups(tree) == {"A áB", "CD", "CDE", "A áBCDE"}
    assert unmatched == ["A dialect [dial1234]", "Stranger"]


@pytest.mark.parametrize(
    ("text", "message"), [("((A,B),(X,Y));", "Only 2"), ("((A,B),(C,D),A);", "more than once"), ("A\0", "UTF-8")]
)
def test_a_reference_that_does_not_fit_says_why(text, message):
    with pytest.raises(InputError, match=message):
        read_reference(text, [Language(name, name) for name in "ABCD"])


def test_a_file_that_is_no_text_is_refused():
    with pytest.raises(InputError, match="UTF-8"):
        tree_text(b"\xff\xfe(")


def test_subgroups_nest_and_leave_out_languages_without_one():
    paths = {"A": "G > West", "B": "G>West", "C": "G", "D": "R", "E": "R", "F": ""}
    tree = subgroup_tree([Language(name, name, group=path) for name, path in paths.items()])
    assert groups(tree) == {"AB", "ABC", "DE", "ABCDE"}
