import numpy as np
import pytest

from engine.errors import InputError
from engine.formats.newick import parse_newick
from engine.trees.consensus import consensus, tally_splits
from engine.trees.convergence import effective_size, scale_reduction, split_deviation
from engine.trees.folding import clades_of_groups, overview, without_weak_branches
from engine.trees.joining import neighbour_joining
from engine.trees.rooting import rooted
from engine.trees.tree import as_split, clades, split_lengths
from tests.simulated import random_tree

NAMES = [f"L{number}" for number in range(12)]


def path_lengths(tree, names=NAMES):
    distances = np.zeros((len(names), len(names)))
    for split, length in split_lengths(tree, names).items():
        side = np.array([split >> leaf & 1 for leaf in range(len(names))])
        distances += length * (side[:, None] != side)
    return distances


def height(node):
    return (node.length or 0) + max(map(height, node.children), default=0)


def supports(tree):
    return {as_split(clade, 12): node.support for node, clade in clades(tree, NAMES).items() if node.support}


@pytest.mark.parametrize("seed", range(10))
def test_joining_recovers_a_tree_from_its_path_lengths(seed):
    tree = random_tree(NAMES, seed)
    joined = neighbour_joining(path_lengths(tree), NAMES)
    assert split_lengths(joined, NAMES) == pytest.approx(split_lengths(tree, NAMES))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("outgroup", [[], ["L3"], ["L1", "L7"]])
def test_rooting_keeps_each_branch_with_its_length_and_support(seed, outgroup):
    tree = neighbour_joining(path_lengths(random_tree(NAMES, seed)), NAMES)
    for node in tree.top_down():
        node.support = node.length if node.children else None
    turned = rooted(rooted(tree, ["L5"]), outgroup)
    assert split_lengths(turned, NAMES) == pytest.approx(split_lengths(tree, NAMES))
    assert supports(turned) == supports(tree)
    left, right = turned.children
    if outgroup:
        assert any(set(outgroup) <= set(side.leaf_names()) for side in (left, right))
    else:
        assert height(left) == pytest.approx(height(right))


@pytest.mark.parametrize(("outgroup", "message"), [(["X"], "no language"), (list("ABCD"), "at least one")])
def test_an_impossible_outgroup_is_refused(outgroup, message):
    with pytest.raises(InputError, match=message):
        rooted(parse_newick("((A,B),(C,D));"), outgroup)


def test_the_consensus_has_the_commonest_branches_with_their_shares():
    texts = ["((A:1,B:1):1,C:1,(D:1,E:1):1);", "((A:1,B:1):3,D:1,(C:1,E:1):1);", "((A:4,C:1):1,B:1,(D:1,E:1):1);"]
    tree = consensus(tally_splits(map(parse_newick, texts), "ABCDE"), "ABCDE")
    lengths = split_lengths(tree, "ABCDE")
    assert (lengths[0b11100], lengths[0b11000], lengths[0b11110]) == (2, 1, 2)
    assert [node.support for node in tree.top_down() if node.support] == pytest.approx([2 / 3, 2 / 3])


def test_convergence_figures_tell_agreeing_runs_from_stuck_ones():
    noise = np.random.default_rng(0).normal(size=(2, 400))
    assert effective_size(noise[0]) > 300 > 30 > effective_size(noise[0].cumsum())
    assert scale_reduction(noise) < 1.02 < 1.5 < scale_reduction(noise + np.array([[0], [3]]))
    one, other = (tally_splits([parse_newick(text)], "ABCD") for text in ("((A,B),C,D);", "((A,C),B,D);"))
    assert (split_deviation([one, one], 4), split_deviation([one, other], 4)) == (0, pytest.approx(0.5**0.5))


def test_weak_branches_dissolve_without_moving_a_leaf():
    tree = parse_newick("(((A:1,B:1)40:2,C:1)90:1,D:1);")
    without_weak_branches(tree, 0.5)
    assert [(leaf.name, leaf.length) for leaf in tree.children[0].children] == [("A", 3), ("B", 3), ("C", 1)]


def test_folding_finds_whole_subgroups_and_an_overview():
    tree = parse_newick("(((A,B),C),((D,E),(F,G)));")
    groups = dict(zip("ABCDEFG", ["x", "x", "x", "y", "z", "", ""], strict=True))
    assert [node.leaf_names() for node in clades_of_groups(tree, groups)] == [list("ABC")]
    assert sorted("".join(node.leaf_names()) for node in overview(tree, 3)) == ["ABC", "DE", "FG"]
