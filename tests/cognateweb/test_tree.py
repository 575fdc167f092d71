import signal

import pytest

from cognateweb.cli import main
from engine.formats import write
from engine.formats.newick import parse_newick, to_newick
from tests.simulated import AWKWARD_NAMES, evolve


@pytest.fixture
def folder(tmp_path, monkeypatch):
    family = evolve(AWKWARD_NAMES, 150)
    write(family.wordlist, tmp_path / "words.tsv")
    (tmp_path / "true.nwk").write_text(to_newick(family.tree), "utf-8")
    monkeypatch.chdir(tmp_path)
    before = signal.getsignal(signal.SIGTERM)
    yield tmp_path
    signal.signal(signal.SIGTERM, before)


def test_it_writes_every_file_asked_for_and_compares_with_a_reference(folder, capsys):
    targets = ["t.nwk", "t.svg", "t.pdf", "t.beast.nex", "t.phy", "t.dist", "t.methods.txt"]
    options = ["--outgroup", "Old Norse", "--reference", "true.nwk", "--resamples", "5"]
    assert main(["tree", "words.tsv", *targets, *options]) == 0
    tree = parse_newick((folder / "t.nwk").read_text("utf-8"))
    assert (sorted(tree.leaf_names()), tree.children[0].name) == (sorted(AWKWARD_NAMES), "Old Norse")
    starts = [(folder / target).read_bytes()[:2] for target in targets[1:]]
    assert starts == [b"<s", b"%P", b"#N", b"8 ", b"8\n", b"Th"]
    assert "distance from true.nwk: 0.000" in capsys.readouterr().out


def test_languages_that_form_no_clade_are_not_called_the_outgroup(folder, capsys):
    ends = parse_newick((folder / "true.nwk").read_text("utf-8")).leaf_names()
    assert main(["tree", "words.tsv", "t.nwk", "--resamples", "0", "--outgroup", ends[0], "--outgroup", ends[-1]]) == 0
    sides = [child.leaf_names() for child in parse_newick((folder / "t.nwk").read_text("utf-8")).children]
    others = sorted(set(next(side for side in sides if ends[0] in side)) - {ends[0], ends[-1]})
    printed = capsys.readouterr()
    assert "outgroup" not in printed.out
    assert all(f"which also holds {', '.join(others)}." in text for text in (printed.out, printed.err))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["words.tsv"], "named twice"),
        (["t.nex"], "say which NEXUS"),
        (["t.dist", "--method", "raxml"], "uses no distances"),
        (["t.nwk", "--outgroup", "Klingon"], "no language “Klingon”"),
        (["t.nwk", "--method", "nj-pmi", "--characters", "alignments"], "Only raxml and mrbayes"),
    ],
)
def test_a_wrong_request_is_refused_before_anything_is_written(folder, capsys, arguments, message):
    assert main(["tree", "words.tsv", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert sorted(path.name for path in folder.iterdir()) == ["true.nwk", "words.tsv"]
