"""The real programs read what is exported."""

import subprocess

import numpy as np
import pytest
from commonnexus import Nexus

from engine.errors import InputError
from engine.formats.matrices import judged_matrix, matrix_text
from engine.formats.newick import parse_newick
from engine.formats.nexus import distances_to_nexus, for_mrbayes, parse_tree
from engine.formats.phylip import plain_labels
from engine.trees.infer import build_tree
from engine.trees.matrix import Block, Matrix
from engine.trees.programs import RAXML
from engine.trees.settings import TreeSettings
from engine.wordlist import Judgment, Language
from tests.needs import program
from tests.simulated import AWKWARD_NAMES, evolve

LABELS = ["Old_Norse", "K_iche", "Hmong_Daw_white", "Xoo_east", "Amkoe_1_2_3", "L2", "L", "b"]


@pytest.fixture
def matrix():
    """With a set that all share, a missing word, and a language without judgments."""
    wordlist = evolve(AWKWARD_NAMES, 15).wordlist
    wordlist.judgments[:8] = [Judgment(form.id, "everyone's") for form in wordlist.forms[:8]]
    del wordlist.judgments[-1]
    wordlist.languages.append(Language("none", "Unjudged"))
    return judged_matrix(wordlist)


def run(folder, name, text, *command):
    (folder / name).write_text(text, "ascii")
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_labels_are_plain_and_distinct_whatever_their_case():
    assert plain_labels(AWKWARD_NAMES) == LABELS
    assert plain_labels(["Kâte", "kate", "Kate_2", "all"]) == ["Kate", "kate_2", "Kate_2_2", "all_2"]


def test_a_label_means_the_same_language_in_every_file():
    """The first has no data, and the second none in a column that varies."""
    states = np.array([[-1, -1], [1, -1], [1, 0], [1, 1]], np.int8)
    matrix = Matrix(["粤语", "吴语", "晋语", "湘语"], [Block("水", ["a", "b"], states)])
    assert matrix_text(matrix, "labels").split()[2:] == ["L", "粤语", "L_2", "吴语", "L_3", "晋语", "L_4", "湘语"]
    assert matrix_text(matrix, "phylip").split() == ["2", "1", "L_3", "0", "L_4", "1"]
    assert list(Nexus(matrix_text(matrix, "splitstree")).characters.get_matrix()) == ["L_2", "L_3", "L_4"]


def test_raxml_reads_phylip(matrix, tmp_path):
    options = ["-T", "2", "-m", "ASC_BINGAMMA", "--asc-corr=lewis", "-p", "1", "-y", "-s", "m.phy", "-n", "x"]
    run(tmp_path, "m.phy", matrix_text(matrix, "phylip"), program(*RAXML.commands), *options)
    assert sorted(parse_newick((tmp_path / "RAxML_parsimonyTree.x").read_text()).leaf_names()) == sorted(LABELS)


def test_mrbayes_reads_its_nexus(matrix, tmp_path):
    commands = "begin mrbayes; set autoclose=yes quitonerror=yes; mcmc ngen=10 nruns=1 nchains=1; end;\n"
    run(tmp_path, "m.nex", matrix_text(matrix, "mrbayes") + commands, program("mb"), "m.nex")
    assert sorted(parse_tree((tmp_path / "m.nex.t").read_text()).leaf_names()) == sorted(LABELS)


def test_mrbayes_reads_rows_of_more_characters_than_it_takes_in_one_word(tmp_path):
    states = np.tile(np.eye(4, dtype=np.int8), 25_001)
    run(tmp_path, "m.nex", for_mrbayes(list("abcd"), states), program("mb"), "m.nex")


@pytest.mark.parametrize(("format", "model"), [("phylip", "GTR2+ASC"), ("splitstree", "GTR2")])
def test_iqtree_reads_phylip_and_plain_nexus(matrix, tmp_path, format, model):
    iqtree = program("iqtree2", "iqtree3", "iqtree")
    run(tmp_path, "m", matrix_text(matrix, format), iqtree, "-s", "m", "-st", "BIN", "-m", model, "-fast")
    assert sorted(parse_newick((tmp_path / "m.treefile").read_text()).leaf_names()) == sorted(LABELS)


def test_each_of_beasts_partitions_begins_with_an_ascertainment_column(matrix):
    text = matrix_text(matrix, "beast")
    rows = Nexus(text).characters.get_matrix()
    firsts = [column for column in rows["b"] if column.endswith("ascertainment")]
    assert len(firsts) == text.count("charset") == 15
    assert {row[column] for row in rows.values() for column in firsts[:-1]} == {"0"}
    assert [row[firsts[-1]] for row in rows.values()].count(None) == 1
    assert "charset concept_0 = 1-2;" in text


def test_distances_keep_the_full_names_in_nexus():
    found = build_tree(evolve(AWKWARD_NAMES, 15).wordlist, TreeSettings(resamples=0))
    read = Nexus(distances_to_nexus(AWKWARD_NAMES, found.distances)).DISTANCES.get_matrix()
    assert list(read) == [{"2": "L2", "K'iche'": "K’iche’"}.get(name, name) for name in AWKWARD_NAMES]
    assert float(read["Old Norse"]["K’iche’"]) == pytest.approx(found.distances[0, 1], abs=1e-6)
    assert "taxlabels 'Võro' 'a/b';" in distances_to_nexus(["Võro", "a\\b"], np.zeros((2, 2)))


def test_a_wordlist_without_judgments_gives_a_message_and_no_empty_matrix():
    wordlist = evolve(4, 3).wordlist
    wordlist.judgments = []
    with pytest.raises(InputError, match="No word is in a cognate set"):
        matrix_text(judged_matrix(wordlist), "mrbayes")
