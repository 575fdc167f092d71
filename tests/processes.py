from contextlib import suppress
from pathlib import Path


def processes_under(folder):
    """The processes that work in the folder, or did before it was removed."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            found += [link.parent.name] if link.readlink().is_relative_to(folder) else []
    return found
