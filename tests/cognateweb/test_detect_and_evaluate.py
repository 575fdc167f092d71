import csv
import json
import subprocess
import sys
from dataclasses import replace

import pytest

from cognateweb.cli import main
from engine.formats import write
from tests.engine.cognates.families import family, listed, unjudged
from tests.needs import shared


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def run(*words):
    return main([str(word) for word in words])


def test_detect_fills_unjudged_rows_keeps_judged_ones_and_lists_pairs(tmp_path):
    whole = family(languages=4, concepts=10)
    write(replace(whole, judgments=whole.judgments[:6]), tmp_path / "in.tsv")
    assert (
        run("detect", tmp_path / "in.tsv", tmp_path / "out.tsv", "--method=lexstat", "--pairs", tmp_path / "p.tsv") == 0
    )
    before, after = rows_of(tmp_path / "in.tsv"), rows_of(tmp_path / "out.tsv")
    assert [(row["ID"], row["FORM"]) for row in after] == [(row["ID"], row["FORM"]) for row in before]
    assert [row["COGID"] for row in after[:6]] == [row["COGID"] for row in before[:6]]
    assert all(int(row["COGID"]) > 0 for row in after)
    pairs = rows_of(tmp_path / "p.tsv")
    assert (len(pairs), list(pairs[0])) == (60, ["ID_A", "ID_B", "PROBABILITY"])


def test_a_new_process_gives_the_same_file_from_cached_kernels(tmp_path):
    write(unjudged(family()), tmp_path / "in.tsv")
    run("detect", tmp_path / "in.tsv", tmp_path / "here.tsv", "--method=lexstat")
    command = [sys.executable, "-m", "cognateweb", "detect", "in.tsv", "there.tsv", "--method=lexstat"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "there.tsv").read_bytes() == (tmp_path / "here.tsv").read_bytes()


def test_morphemes_are_written_as_cogids(tmp_path):
    write(listed(("A", "c", "t a k + m u l"), ("B", "c", "m u l")), tmp_path / "in.tsv")
    assert run("detect", tmp_path / "in.tsv", tmp_path / "out.tsv", "--method=sca", "--morphemes") == 0
    assert [row["COGIDS"] for row in rows_of(tmp_path / "out.tsv")] == ["1 2", "2"]


@pytest.mark.parametrize(
    ("target", "options", "cause"), [("in.tsv", [], "twice"), ("o.tsv", ["--threshold=2"], "0 and 1")]
)
def test_a_bad_request_writes_nothing(tmp_path, capsys, target, options, cause):
    write(family(concepts=2), tmp_path / "in.tsv")
    before = (tmp_path / "in.tsv").read_bytes()
    assert run("detect", tmp_path / "in.tsv", tmp_path / target, *options) == 1
    assert cause in capsys.readouterr().err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_evaluate_scores_a_folder_and_skips_what_has_no_judgments(tmp_path, capsys):
    for name, wordlist in {"a": family(seed=1), "b": family(seed=2), "c": unjudged(family())}.items():
        write(wordlist, tmp_path / f"{name}.tsv")
    assert run("evaluate", tmp_path, "--method=sca", "--method=edit", "--curve") == 0
    printed = capsys.readouterr()
    assert [line.split()[:2] for line in printed.out.splitlines()[1:7]] == [
        [name, method] for name in ("a.tsv", "b.tsv", "mean") for method in ("sca-upgma", "edit-upgma")
    ]
    assert "c.tsv: it has no judgments" in printed.err


def test_evaluate_agrees_with_the_independent_scorer(tmp_path, capsys):
    source = shared("corpus/wordlists/list2017-uralic.tsv")
    run("evaluate", source, "--method=lexstat", "--json")
    (ours,) = json.loads(capsys.readouterr().out)
    run("detect", source, tmp_path / "out.tsv", "--method=lexstat", "--ignore-judgments")
    command = [sys.executable, shared("tools/score.py"), "cognates", source, tmp_path / "out.tsv"]
    theirs = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()[1::2]
    assert theirs == [*(f"{ours[name]:.3f}" for name in ("precision", "recall", "f")), f"{ours['corrections']:.1f}"]
    assert ours["f"] > 0.88
