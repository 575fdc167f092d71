from pathlib import Path

from engine.errors import InputError


def check_outputs(inputs: list[Path], outputs: list[Path]) -> None:
    """Before the work is done, not after."""
    taken = [path.resolve() for path in inputs]
    datasets = [path.parent if path.suffix == ".json" else path for path in taken]
    for path in outputs:
        if path.resolve() in taken:
            raise InputError(f"{path} is named twice. Choose another name, so that nothing is lost.")
        if path.suffix in (".csv", ".tsv") and path.exists() and any(map(path.resolve().is_relative_to, datasets)):
            raise InputError(f"{path} may be a table of what is read. Choose another name, so that nothing is lost.")
        if not path.resolve().parent.is_dir():
            raise InputError(f"There is no folder {path.parent}.")
        taken.append(path.resolve())
