"""One independent run of MrBayes 3.2. Runs are separate processes, so that they can be spread over workers."""

import re

from engine.formats.newick import parse_newick, to_newick
from engine.formats.nexus import for_mrbayes
from engine.trees.folders import MATRIX_NAME, OUTPUT_NAME
from engine.trees.matrix import States
from engine.trees.programs import MRBAYES, Output, Watcher, row_labels, run_program
from engine.trees.settings import BURN_IN, CHAINS

SAMPLES = 500
TRACED = {"LnL": "log likelihood", "TL": "tree length", "alpha": "gamma shape"}


def sample(states: States, generations: int, seed: int, watch: Watcher) -> Output:
    """The trees and the traces after the burn-in."""
    labels = row_labels(len(states))
    # Before the data: reading those already draws the starting tree.
    setup = [f"set autoclose=yes nowarnings=yes quitonerror=yes seed={seed} swapseed={seed}"]
    commands = [
        f"mcmc ngen={generations} nruns=1 nchains={CHAINS} samplefreq={max(1, generations // SAMPLES)} "
        f"printfreq={generations // 100} checkpoint=no mcmcdiagn=no filename=run",
    ]

    def look(output: str) -> None:
        reached = re.findall(r"^\s*(\d+) -- ", output[-2000:], re.MULTILINE)
        watch(int(reached[-1]) / generations if reached else 0.0, output)

    files = run_program(MRBAYES, [MATRIX_NAME], for_mrbayes(labels, states, setup, commands), look)
    sampled, log = re.findall(r"tree gen\.\d+ = (.*;)", files["run.t"]), files[OUTPUT_NAME]
    _, header, *rows = map(str.split, files["run.p"].splitlines())
    first = int(BURN_IN * len(sampled))
    by_number = {str(number): label for number, label in enumerate(labels, start=1)}
    return Output(
        trees=[to_newick(parse_newick(text).renamed(by_number)) for text in sampled[first:]],
        traces={name: [float(row[header.index(column)]) for row in rows[first:]] for column, name in TRACED.items()},
        version=re.findall(r"MrBayes v?(\d\S*)", log)[0],
        log=log,
    )
