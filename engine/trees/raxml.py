"""One maximum-likelihood search by RAxML 8."""

import re

from engine.formats.phylip import to_phylip
from engine.trees.folders import MATRIX_NAME, OUTPUT_NAME
from engine.trees.matrix import States, varies
from engine.trees.programs import RAXML, Output, Watcher, row_labels, run_program

# Threaded builds take no fewer than two threads. Without the check, a language may be all unknown in a resample.
OPTIONS = ("-T", "2", "-m", "ASC_BINGAMMA", "--asc-corr=lewis", "--no-seq-check")


def search(states: States, seed: int, watch: Watcher) -> Output:
    """Search from one parsimony tree. Constant columns are left out, as the ascertainment correction assumes."""
    labels, varying = row_labels(len(states)), states[:, varies(states)]
    if not varying.size:  # as in a resample of a few concepts that all share
        return Output([f"({','.join(labels)});"], {"log likelihood": [0.0]}, "", "No character varies.")
    arguments = [*OPTIONS, "-p", str(seed), "-s", MATRIX_NAME, "-n", "run"]
    files = run_program(RAXML, arguments, to_phylip(labels, varying), lambda log: watch(0.0, log))
    tree, log = files["RAxML_bestTree.run"], files[OUTPUT_NAME]
    likelihood = float(re.findall(r"Final GAMMA-based Score of best tree (\S+)", log)[-1])
    return Output([tree], {"log likelihood": [likelihood]}, re.findall(r"RAxML version (\S+)", log)[0], log)
