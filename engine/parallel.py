"""Threads over serial `nogil` kernels: numba's own `parallel=True` aborts in a process that has forked."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from engine.errors import InputError
from engine.progress import Progress, ignore_progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def default_threads() -> int:
    if chosen := os.environ.get("COGNATEWEB_THREADS"):
        if not chosen.isdecimal() or not int(chosen):
            raise InputError(f"COGNATEWEB_THREADS must be a whole number from 1, not “{chosen}”.")
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_map(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    threads: int | None = None,
    progress: Progress = ignore_progress,
    message: str = "",
) -> list[Result]:
    """The results in the order of the items. When `progress` raises, items that have not begun are dropped."""
    pool = ThreadPoolExecutor(threads or default_threads())
    try:
        results = []
        for result in pool.map(work, items):
            results.append(result)
            progress(len(results) / len(items), message)
        return results
    finally:
        pool.shutdown(cancel_futures=True)
