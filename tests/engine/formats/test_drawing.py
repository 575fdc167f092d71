import subprocess
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from engine.formats.drawing import NAME_SIZE, Style, draw
from engine.formats.newick import parse_newick
from engine.formats.pdf import to_pdf
from engine.formats.svg import to_svg
from tests.needs import program
from tests.simulated import AWKWARD_NAMES, random_tree


def texts(tree, **style):
    return [text.text for text in ElementTree.fromstring(to_svg(draw(tree, Style(**style)))).findall(".//{*}text")]


def test_names_stay_text_in_svg():
    assert set(AWKWARD_NAMES) < set(texts(random_tree(AWKWARD_NAMES)))


def test_a_pdf_holds_ipa_as_text_in_an_embedded_font():
    pdf = to_pdf(draw(random_tree(AWKWARD_NAMES), Style()))
    text = subprocess.run([program("pdftotext"), "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert "ǃXóõ [east]" in text
    assert "ǂʼAmkoe" in text
    assert b"FontFile2" in pdf


def test_400_names_do_not_overlap():
    drawing = draw(random_tree([f"L{number}" for number in range(400)]), Style())
    rows = sorted(branch.end[1] for branch in drawing.branches if not branch.node.children)
    assert min(below - above for above, below in pairwise(rows)) > NAME_SIZE


def test_branches_are_as_long_as_the_tree_says():
    drawing = draw(parse_newick("((A:1,B:3):1,C:2);"), Style(width=400))
    assert [branch.end[0] - branch.start for branch in drawing.branches[1:]] == pytest.approx([100, 100, 300, 200])


def test_a_collapsed_clade_takes_one_row():
    tree = parse_newick("(((A,B),C)80,D);")
    assert texts(tree, collapsed=[tree.children[0]]) == ["A … C", "80", "D"]


def test_no_line_crosses_out_the_support_of_a_short_branch():
    drawing = draw(parse_newick("(((A:1,B:1)47:0.001,C:1)90:1,D:2);"), Style())
    labels = {text.text: (branch, text) for branch in drawing.branches for text in branch.texts}
    (short, in_fork), (long, above) = labels["47"], labels["90"]
    assert in_fork.at[0] > short.end[0]
    assert not in_fork.ends_there
    assert long.start < above.at[0] < long.end[0]
