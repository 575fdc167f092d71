from dataclasses import replace

import numpy as np
import pytest

from engine.cognates.result import ConceptProposal
from engine.formats.newick import parse_newick
from engine.trees.cognacy import concept_sets
from engine.trees.evidence import gather
from engine.trees.innovations import branch_evidence
from engine.trees.matrix import Block, Matrix, cognate_matrix, rows_as_text
from engine.trees.rooting import rooted
from engine.trees.sampling import SetSampler
from engine.trees.settings import TreeSettings
from engine.wordlist import Concept, Form, Judgment, Language, Wordlist
from tests.simulated import evolve


def one_concept(words, judgments=(), proposals=()):
    """A word's identifier begins with its language."""
    forms = [Form(name, name[0], "c", text, tuple(text)) for name, text in words.items()]
    languages = [Language(name, name) for name in "ABCD"]
    return Wordlist(languages, [Concept("c", "c")], forms, [], list(judgments), list(proposals))


def rows(wordlist, **settings):
    return rows_as_text(cognate_matrix(list("ABCD"), concept_sets(wordlist, TreeSettings(**settings))).states())


def test_an_unjudged_word_is_missing_and_never_absent():
    words = dict.fromkeys(["A", "B", "B2", "C"], "ta")
    wordlist = one_concept(words, [Judgment("A", "1"), Judgment("B", "2")], [Judgment("B2", "9"), Judgment("C", "1")])
    assert rows(wordlist, sets="judged") == ["10", "?1", "??", "??"]
    assert rows(wordlist, sets="both") == ["100", "011", "100", "???"]


@pytest.mark.parametrize(
    ("policy", "expected"),
    [("keep", ["10", "10", "01"]), ("alone", ["100", "010", "001"]), ("missing", ["10", "??", "01"])],
)
@pytest.mark.parametrize("mark", ["loans", "doubt"])
def test_loans_and_doubt_follow_their_policies(mark, policy, expected):
    judgments = [Judgment("A", "1"), Judgment("B", "1", doubt=mark == "doubt"), Judgment("C", "2")]
    wordlist = one_concept(dict.fromkeys("ABC", "ta"), judgments)
    wordlist.forms[1].loan = mark == "loans"
    assert rows(wordlist, **{mark: policy})[:3] == expected


def test_morphemes_count_each_or_only_all_together():
    pairs = {"A": "12", "B": "12", "C": "13"}
    judgments = [Judgment(form, label, (2 * at,)) for form, labels in pairs.items() for at, label in enumerate(labels)]
    wordlist = one_concept(dict.fromkeys("ABC", "a+b"), judgments)
    assert rows(wordlist, morphemes="each")[:3] == ["110", "110", "101"]
    assert rows(wordlist, morphemes="strict")[:3] == ["10", "10", "01"]


def test_a_set_that_spans_concepts_gives_a_column_in_each():
    wordlist = one_concept({"A": "ta", "B": "ta"}, [Judgment("A", "1"), Judgment("B", "1")])
    wordlist.concepts.append(Concept("d", "d"))
    wordlist.forms[1].concept = "d"
    assert rows(wordlist)[:2] == ["1?", "?1"]


def test_an_alignment_gives_sound_or_gap_and_the_most_of_synonyms():
    wordlist = one_concept({"A": "pater", "B": "ater", "C": "pate", "D": "ater", "D2": "pat"})
    matrix = gather(wordlist, TreeSettings("raxml", "alignments")).characters
    assert rows_as_text(matrix.states()) == ["11111", "01111", "11110", "11111"]


def test_the_autoencoder_gives_like_words_like_bits():
    wordlist = one_concept({"A": "pater", "B": "pater", "C": "fater", "D": "isumo"})
    bits = gather(wordlist, TreeSettings("raxml", "autoencoder")).characters.states()
    same, near, far = (bits[0] != bits[1:]).sum(axis=1)
    assert bits.shape == (4, 100)
    assert same == 0 < near < far


def test_a_matrix_survives_packing():
    matrix = gather(evolve(5, 6).wordlist, TreeSettings()).cognates
    unpacked = Matrix.from_bytes(matrix.to_bytes())
    assert (unpacked.names, [one.labels for one in unpacked.blocks]) == (
        matrix.names,
        [b.labels for b in matrix.blocks],
    )
    assert np.array_equal(unpacked.states(), matrix.states())


def sampled_sets(**proposal):
    proposals = [Judgment("C", "1"), Judgment("D", "9")]
    wordlist = one_concept(dict.fromkeys("ABCD", "ta"), [Judgment("A", "1"), Judgment("B", "2")], proposals)
    probabilities = np.array([0.9, 0.6, 0, 0.2, 0, 0], np.float32)  # AB, AC, AD, BC, BD, CD
    found = ConceptProposal(list("ABCD"), [()] * 4, np.zeros(4), {}, probabilities, np.ones(4), 0)
    sampler = SetSampler(concept_sets(wordlist, TreeSettings())[0], replace(found, **proposal))
    random = np.random.default_rng(0)
    return np.array([sampler.draw(number, random).sets for number in range(2000)]).T


def test_sampled_sets_follow_the_probabilities_and_never_move_a_judged_word():
    a, b, c, d = sampled_sets()
    assert (set(a), set(b)) == ({0}, {1})
    assert [(c == other).mean() for other in (a, b, d)] == pytest.approx([0.6, 0.2, 0], abs=0.04)


def test_a_detectors_own_samples_are_used_where_it_drew_any():
    a, b, c, d = sampled_sets(samples=np.array([[0, 1, 1, 0], [0, 1, 2, 2]], np.int16))
    assert [(c == b).mean(), (d == a).mean(), (c == d).mean()] == [0.5, 0.5, 0.5]


@pytest.mark.parametrize("seed", range(3))
def test_the_innovations_found_are_the_simulated_ones(seed):
    family = evolve(10, 80, seed)
    matrix = gather(family.wordlist, TreeSettings()).cognates
    holders = {label: set() for label in family.births}
    for judgment, form in zip(family.wordlist.judgments, family.wordlist.forms, strict=True):
        holders[judgment.cognate_set].add(form.language)

    def last_ancestor(label):
        """Where a set has died out in all but one daughter, nothing shows that it is older than that daughter."""
        below = [node for node in family.births[label].top_down() if holders[label] <= set(node.leaf_names())]
        return below[-1] if holders[label] else None

    for branch in family.tree.bottom_up()[:-1]:
        found = {isogloss.set for isogloss in branch_evidence(family.tree, branch, matrix).innovations}
        assert found == {label for label in holders if last_ancestor(label) is branch}
        assert not branch.children or any(family.births[label] is branch for label in found)


def test_a_loan_and_a_rival_grouping_speak_against_a_branch_and_a_retention_does_not():
    tree = rooted(parse_newick("(((A,B),C),D,(E,F));"), ["F"])
    columns = {"own": "110000", "loan": "100010", "rival": "011000", "retained": "101111", "unknowable": "11????"}
    states = np.array([["?01".index(state) - 1 for state in column] for column in columns.values()], np.int8).T
    branch = next(node for node in tree.top_down() if node.leaf_names() == ["A", "B"])
    found = branch_evidence(tree, branch, Matrix(list("ABCDEF"), [Block("c", list(columns), states)]))
    assert [one.set for one in found.innovations] == ["own"]
    assert [(one.set, one.outside) for one in found.against] == [("rival", ["C"]), ("loan", ["E"])]
