"""With the real RAxML and MrBayes."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace

import numpy as np
import pytest

from engine.errors import InputError
from engine.trees.evidence import gather
from engine.trees.folders import run_folder
from engine.trees.infer import build_tree, planned_runs
from engine.trees.matrix import MISSING
from engine.trees.mrbayes import sample
from engine.trees.paragraph import methods_paragraph
from engine.trees.programs import PROGRAMS, RAXML, run_program
from engine.trees.quartets import quartet_distance
from engine.trees.raxml import search
from engine.trees.settings import TreeSettings
from tests.needs import program
from tests.processes import processes_under
from tests.simulated import AWKWARD_NAMES, evolve


class Cancelled(Exception):
    pass


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        (TreeSettings("raxml", starts=1, resamples=2), "RAxML 8."),
        (TreeSettings("mrbayes", generations=2000), "752 sampled trees"),
    ],
)
def test_a_simulated_tree_is_recovered_under_awkward_names(settings, says):
    program(*PROGRAMS[settings.method].commands)
    family = evolve(AWKWARD_NAMES[:5], 120)
    found = build_tree(family.wordlist, settings)
    assert sorted(found.tree.leaf_names()) == sorted(AWKWARD_NAMES[:5])
    assert quartet_distance(family.tree, found.tree) == 0
    assert min(node.support for node in found.tree.top_down() if node.support is not None) > 0.9
    assert says in methods_paragraph(found.report, "a simulation")


def test_raxml_takes_a_resample_with_twins_and_a_language_of_which_nothing_is_left():
    program(*PROGRAMS["raxml"].commands)
    states = gather(evolve(5, 30).wordlist, TreeSettings("raxml")).characters.states()
    states[0], states[1] = MISSING, states[2]
    assert search(states, 1, lambda done, output: None).trees[0].count("t") == 5


def test_mrbayes_runs_twice_on_each_sampled_partition():
    wordlist = replace(evolve(6, 30).wordlist, judgments=[], sets=[])
    runs = list(planned_runs(gather(wordlist, TreeSettings("mrbayes", detector="edit", sample_sets=True, resamples=3))))
    assert [run.sample for run in runs] == [1, 1, 2, 2, 3, 3]
    assert (len({run.seed for run in runs}), len({run.matrix.to_bytes() for run in runs})) == (6, 3)


@pytest.mark.parametrize("method", PROGRAMS)
def test_cancelling_leaves_no_process_and_no_files(method, tmp_path, monkeypatch):
    program(*PROGRAMS[method].commands)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def cancel_once_it_writes(done, message):
        if len(list(tmp_path.glob("*/*"))) > 2 and processes_under(tmp_path):
            raise Cancelled

    with pytest.raises(Cancelled):
        build_tree(evolve(40, 100).wordlist, TreeSettings(method), progress=cancel_once_it_writes)
    assert (processes_under(tmp_path), list(tmp_path.iterdir())) == ([], [])


def test_the_next_run_removes_the_folder_of_a_killed_process_and_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    killed = "from engine.trees.folders import run_folder\nwith run_folder(''): __import__('os')._exit(1)"
    subprocess.run([sys.executable, "-c", killed], env=os.environ | {"TMPDIR": str(tmp_path)})
    assert len(list(tmp_path.iterdir())) == 1
    with run_folder("") as (first, _), run_folder("") as (second, _):
        assert set(tmp_path.iterdir()) == {first, second}


def test_raxml_shows_its_log_while_it_searches():
    program(*RAXML.commands)

    def cancel_once_it_shows(done, log):
        if "Alignment has" in log:
            raise Cancelled(log)

    with pytest.raises(Cancelled, match="This is RAxML version") as seen:
        search(np.random.default_rng(0).integers(2, size=(60, 1000), dtype=np.int8), 1, cancel_once_it_shows)
    assert "Inference[0]" not in str(seen.value)


def test_an_error_with_status_0_is_no_result():
    program(*RAXML.commands)
    with pytest.raises(InputError, match=r"(?s)status 0.*bootstop option"):
        run_program(RAXML, ["-I", "never"], "", lambda log: None)


@pytest.mark.parametrize("method", PROGRAMS)
def test_a_missing_program_says_how_to_install_it(method, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=f"sudo apt install {method}"):
        build_tree(evolve(5, 5).wordlist, TreeSettings(method))


def test_mrbayes_draws_the_same_sample_from_the_same_seed():
    program("mb")
    states = gather(evolve(6, 10).wordlist, TreeSettings("mrbayes")).characters.states()

    def trees(seed):
        time.sleep(1 - time.time() % 1)  # left to itself, MrBayes seeds from the clock's seconds
        return sample(states, 1000, seed, lambda done, output: None).trees

    assert trees(1) == trees(1) != trees(2)
