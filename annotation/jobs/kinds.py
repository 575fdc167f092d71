"""The kinds of job. Each app declares its own in a module named `jobs`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from annotation.jobs.models import Job, Queue

if TYPE_CHECKING:
    from annotation.jobs.attempt import Attempt

Work = Callable[["Attempt"], None]


@dataclass(frozen=True, slots=True)
class Kind:
    work: Work
    queue: Queue
    clean_up: Callable[[Job], None] | None  # runs in the transaction that fails or cancels a job


KINDS: dict[str, Kind] = {}


def job_kind(
    name: str, queue: Queue = Queue.QUICK, clean_up: Callable[[Job], None] | None = None
) -> Callable[[Work], Work]:
    def register(work: Work) -> Work:
        KINDS[name] = Kind(work, queue, clean_up)
        return work

    return register
