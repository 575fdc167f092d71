from collections.abc import Callable

# Told the share done (0 to 1) and what is under way. It may raise, which cancels the work.
Progress = Callable[[float, str], None]


def ignore_progress(done: float, message: str) -> None:
    pass


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that takes the whole from `start` to `end`."""
    return lambda done, message: progress(start + (end - start) * done, message)
