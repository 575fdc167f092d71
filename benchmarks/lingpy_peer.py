"""LingPy, the peer, run by the script that comes with the corpus. It needs `lingpy` and `igraph`."""

import logging
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from engine import formats
from engine.cognates.evaluation import PartitionScores, score_partition
from training.corpus import CORPUS, Entry

BASELINE = CORPUS.parent / "tools" / "lingpy_baseline.py"
CACHE = Path(__file__).resolve().parents[1] / ".cache" / "lingpy"


@dataclass(frozen=True, slots=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float
    printed: str


def run_command(*words: str | Path) -> Cost:
    """Of one process, from its start to its exit."""
    start = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        printed = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(map(str, words))}")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    cpu, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * bytes_per_unit / 1e6
    return Cost(time.perf_counter() - start, cpu, megabytes, printed)


def run_lingpy(source: Entry, method: str) -> Cost:
    """It prints its computing time. Its seed is fixed, so its sets are kept for `lingpy_scores`."""
    CACHE.mkdir(parents=True, exist_ok=True)
    return run_command(sys.executable, BASELINE, source.path, _output(source, method), "--method", method)


def lingpy_scores(source: Entry, method: str) -> PartitionScores:
    if not _output(source, method).exists():
        run_lingpy(source, method)
    found = dict(line.split("\t") for line in _output(source, method).read_text(encoding="utf-8").splitlines())
    wordlist = source.read()
    sets = wordlist.word_sets()
    gold = [(form.concept, sets[form.id][0]) for form in wordlist.forms]
    return score_partition(gold, [(form.concept, found[form.id]) for form in wordlist.forms])


def lexstat_seconds(source: Entry, partitions: dict[str, float]) -> dict[str, float]:
    """The CPU seconds of LexStat with each partition at its threshold. The scorer that they share is built once."""
    import lingpy

    logging.disable(logging.CRITICAL)
    forms = formats.read(source.path).wordlist.forms
    rows = [[form.language, form.concept, "".join(form.segments), list(form.segments)] for form in forms]
    start = time.process_time()
    lexstat = lingpy.LexStat(dict(enumerate([["doculect", "concept", "ipa", "tokens"], *rows])))
    lexstat.get_scorer(runs=1000)
    shared, seconds = time.process_time() - start, {}
    for partition, threshold in partitions.items():
        start = time.process_time()
        lexstat.cluster(method="lexstat", threshold=threshold, cluster_method=partition, ref=partition)
        seconds[partition] = shared + time.process_time() - start
    return seconds


def _output(source: Entry, method: str) -> Path:
    return CACHE / f"{source.name}.{method}.tsv"
