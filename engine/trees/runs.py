"""RAxML and MrBayes as independent runs, which can be done in any order on any machine, and what they add up to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.formats.newick import parse_newick
from engine.trees import convergence, mrbayes, raxml
from engine.trees.consensus import add_support, consensus, pool, tally_splits
from engine.trees.matrix import Matrix
from engine.trees.programs import Output, Watcher, row_labels
from engine.trees.settings import TreeSettings
from engine.trees.tree import Node

# Each run with the number of its sample: 0 for the data as they are, and from 1 for resampled or redrawn ones.
Finished = Sequence[tuple[int, Output]]


@dataclass(frozen=True, slots=True)
class Run:
    sample: int
    seed: int
    matrix: Matrix


def execute(run: Run, settings: TreeSettings, watch: Watcher) -> Output:
    if settings.method == "raxml":
        return raxml.search(run.matrix.states(), run.seed, watch)
    return mrbayes.sample(run.matrix.states(), settings.generations, run.seed, watch)


def conclude(finished: Finished, names: list[str], settings: TreeSettings) -> tuple[Node, dict[str, Any]]:
    """The tree, and figures on how it was found."""
    labels = row_labels(len(names))
    tree, figures = (_best_search if settings.method == "raxml" else _posterior)(finished, labels)
    figures["program_version"] = max(output.version for _, output in finished)
    return tree.renamed(dict(zip(labels, names, strict=True))), figures


def _trees(outputs: Sequence[Output]) -> Iterator[Node]:
    return (parse_newick(text) for output in outputs for text in output.trees)


def _best_search(finished: Finished, labels: list[str]) -> tuple[Node, dict[str, Any]]:
    searches = [output for sample, output in finished if not sample]
    likelihoods = [search.traces["log likelihood"][0] for search in searches]
    tree = parse_newick(searches[int(np.argmax(likelihoods))].trees[0])
    add_support(tree, tally_splits(_trees([output for sample, output in finished if sample]), labels), labels)
    return tree, {"log_likelihoods": sorted(likelihoods, reverse=True)}


def _posterior(finished: Finished, labels: list[str]) -> tuple[Node, dict[str, Any]]:
    """Only runs on the same data should agree. Each figure is the worst over those groups and over parameters."""
    groups = defaultdict(list)
    for sample, output in finished:
        groups[sample].append(output)
    tallies = [[tally_splits(_trees([output]), labels) for output in outputs] for outputs in groups.values()]
    traces = [
        np.array([output.traces[name] for output in outputs])
        for outputs in groups.values()
        for name in outputs[0].traces
    ]
    pooled = pool(tally for group in tallies for tally in group)
    deviation = max(convergence.split_deviation(group, len(labels)) for group in tallies)
    size = min(sum(map(convergence.effective_size, runs)) for runs in traces)
    reduction = max(map(convergence.scale_reduction, traces))
    return consensus(pooled, labels), {
        "sampled_trees": pooled.trees,
        "split_deviation": deviation,
        "effective_sample_size": size,
        "scale_reduction": reduction,
        "converged": convergence.has_converged(deviation, size, reduction),
    }
