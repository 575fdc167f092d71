"""From a wordlist to a tree. The site takes the same steps, but spreads the runs over its workers."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from dataclasses import asdict, dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from engine.cognates.result import Detection
from engine.errors import InputError
from engine.parallel import default_threads
from engine.progress import Progress, ignore_progress, part_of
from engine.trees.cognacy import UNKNOWN
from engine.trees.distances import Square, Weights
from engine.trees.evidence import Evidence, gather
from engine.trees.joined import Joiner, resampled_weights
from engine.trees.matrix import Matrix, cognate_matrix, varies
from engine.trees.programs import PROGRAMS, SECONDS_BETWEEN_LOOKS, Output
from engine.trees.rooting import rooted
from engine.trees.runs import Finished, Run, conclude, execute
from engine.trees.settings import MATRIX_METHODS, TreeSettings
from engine.trees.tree import Node
from engine.wordlist import Wordlist


@dataclass(frozen=True, slots=True)
class Inference:
    tree: Node  # rooted at its midpoint
    evidence: Evidence
    distances: Square | None  # where the method joins any
    report: dict[str, Any]  # JSON: what `describe` says, and the program's figures


def build_tree(
    wordlist: Wordlist,
    settings: TreeSettings | None = None,
    *,
    detection: Detection | None = None,
    threads: int | None = None,
    progress: Progress = ignore_progress,
) -> Inference:
    settings = settings or TreeSettings()
    if program := PROGRAMS.get(settings.method):
        program.required()
    gathered = 0.05 if program else 0.7
    evidence = gather(wordlist, settings, detection=detection, threads=threads, progress=part_of(progress, 0, gathered))
    return infer(evidence, threads, part_of(progress, gathered, 1))


def infer(evidence: Evidence, threads: int | None = None, progress: Progress = ignore_progress) -> Inference:
    if evidence.settings.method in MATRIX_METHODS:
        finished = _execute_all(list(planned_runs(evidence)), evidence.settings, threads, progress)
        tree, figures = conclude(finished, evidence.names, evidence.settings)
        return Inference(rooted(tree), evidence, None, describe(evidence) | figures)
    joiner = Joiner(evidence)
    return Inference(rooted(joiner.supported_tree(threads, progress)), evidence, joiner.distances(), describe(evidence))


def planned_runs(evidence: Evidence) -> Iterator[Run]:
    """RAxML searches the data from several starts, and each resample once. MrBayes runs several times on each."""
    settings = evidence.settings
    if not varies(evidence.characters.states()).any():
        raise InputError(
            "No character tells the languages apart: each is shared by all that have a word for its concept. "
            "The default method also weighs sounds."
        )
    is_bayesian = settings.method == "mrbayes"
    if not (is_bayesian and settings.resamples):
        yield from runs_on(evidence.characters, 0, settings.starts, settings)
    for sample in range(1, (settings.resamples or 0) + 1):
        random = np.random.default_rng([settings.seed, sample])
        weights = resampled_weights(len(evidence.sets), random)
        matrix = evidence.characters
        if evidence.samplers:
            matrix = cognate_matrix(evidence.names, evidence.drawn_sets(sample, random))
        if is_bayesian:
            yield from runs_on(matrix, sample, settings.starts, settings)
        else:
            yield from runs_on(weighted(matrix, weights), sample, 1, settings)


def runs_on(matrix: Matrix, sample: int, count: int, settings: TreeSettings) -> list[Run]:
    seeds = np.random.default_rng([settings.seed, sample, count]).integers(1, 2**31 - 1, count)
    return [Run(sample, seed, matrix) for seed in seeds.tolist()]


def weighted(matrix: Matrix, weights: Weights) -> Matrix:
    return Matrix(matrix.names, [matrix.blocks[concept] for concept in np.repeat(range(len(weights)), weights)])


def describe(evidence: Evidence) -> dict[str, Any]:
    """What went into the tree, as JSON."""
    placed = {form for sets in evidence.sets for form in np.array(sets.forms, object)[sets.sets != UNKNOWN]}
    proposed = {form for sets in evidence.sets for form in np.array(sets.forms, object)[sets.proposed]}
    return {
        "version": version("cognateweb"),
        "settings": asdict(evidence.settings),
        "detector": evidence.detector and asdict(evidence.detector),
        "languages": len(evidence.names),
        "concepts": len(evidence.sets),
        "characters": int(varies(evidence.characters.states()).sum()),
        "judged_words": len(placed - proposed),
        "proposed_words": len(proposed),
        "unknown_words": len({form for sets in evidence.sets for form in sets.forms} - placed),
        "loans": evidence.loans,
        "notes": evidence.notes,
    }


def _execute_all(runs: Sequence[Run], settings: TreeSettings, threads: int | None, progress: Progress) -> Finished:
    """Side by side, as far as the cores allow. However this ends, every program has stopped by then."""
    program, shares, stopping = PROGRAMS[settings.method], [0.0] * len(runs), threading.Event()

    def work(number: int) -> tuple[int, Output]:
        def watch(done: float, output: str) -> None:
            shares[number] = done
            if stopping.is_set():
                raise CancelledError

        output = execute(runs[number], settings, watch)
        shares[number] = 1.0
        return runs[number].sample, output

    with ThreadPoolExecutor(max(1, (threads or default_threads()) // program.cores())) as pool:
        futures = [pool.submit(work, number) for number in range(len(runs))]
        try:
            for future in futures:
                while not wait([future], SECONDS_BETWEEN_LOOKS).done:
                    progress(sum(shares) / len(runs), program.says(shares.count(1.0), len(runs)))
                future.result()
        finally:
            stopping.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]
