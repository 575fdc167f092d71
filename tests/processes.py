import os
from contextlib import suppress
from pathlib import Path


def child_environment():
    """Without the switch that the browser tests need, which `check --deploy` would report."""
    return {name: value for name, value in os.environ.items() if name != "DJANGO_ALLOW_ASYNC_UNSAFE"}


def processes_under(folder):
    """The processes that work in the folder, or did before it was removed."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            found += [link.parent.name] if link.readlink().is_relative_to(folder) else []
    return found
