"""Cognate detection as a library: `engine.detect("words.tsv").frame()`. It needs no server or database."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.notebook import Result, detect, read

__all__ = ["Result", "detect", "read"]


def __getattr__(name: str) -> Any:
    """These bring in pandas and numba, which most users of this package's other modules should not wait for."""
    if name not in __all__:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    from engine import notebook

    return getattr(notebook, name)
