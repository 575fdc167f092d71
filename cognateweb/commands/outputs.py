from pathlib import Path

from engine.errors import InputError


def check_outputs(inputs: list[Path], outputs: list[Path]) -> None:
    """Before the work is done, not after."""
    taken = [path.resolve() for path in inputs]
    for path in outputs:
        if path.resolve() in taken:
            raise InputError(f"{path} is named twice. Choose another name, so that nothing is lost.")
        if not path.resolve().parent.is_dir():
            raise InputError(f"There is no folder {path.parent}.")
        taken.append(path.resolve())
