"""One maximum-likelihood search by RAxML 8."""

import re

from engine.formats.phylip import to_phylip
from engine.trees.matrix import States, varies
from engine.trees.programs import RAXML, Output, Watcher, fresh_folder, row_labels, run_program

# Threaded builds take no fewer than two threads. Without the check, languages with the same sets are no error.
OPTIONS = ("-T", "2", "-m", "ASC_BINGAMMA", "--asc-corr=lewis", "--no-seq-check")


def search(states: States, seed: int, watch: Watcher) -> Output:
    """Search from one parsimony tree. Constant columns are left out, as the ascertainment correction assumes."""
    labels, varying = row_labels(len(states)), states[:, varies(states)]
    if not varying.size:  # as in a resample of a few concepts that all share
        return Output([f"({','.join(labels)});"], {"log likelihood": [0.0]}, "", "No character varies.")
    with fresh_folder() as folder:
        (folder / "matrix.phy").write_text(to_phylip(labels, varying), "ascii")
        arguments = [*OPTIONS, "-p", str(seed), "-s", "matrix.phy", "-n", "run"]
        log = run_program(RAXML, arguments, folder, lambda output: watch(0.0, output))
        tree = (folder / "RAxML_bestTree.run").read_text("ascii")
    likelihood = float(re.findall(r"Final GAMMA-based Score of best tree (\S+)", log)[-1])
    return Output([tree], {"log likelihood": [likelihood]}, re.findall(r"RAxML version (\S+)", log)[0], log)
