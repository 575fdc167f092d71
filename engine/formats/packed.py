"""Finds the wordlist in a zip or a folder: a CLDF dataset, a workbook, or one zipped table."""

import posixpath
from pathlib import Path

from engine.errors import InputError
from engine.formats.archive import Archive, Folder
from engine.formats.cldf.package import Package, find_metadata, load, load_without_metadata
from engine.formats.cldf.reader import read_cldf
from engine.formats.reading import Options, Reading, Report, Sheet, some

FORMS_NAME = "forms.csv"


def open_zip(data: bytes, options: Options, report: Report) -> Sheet | Reading | bytes:
    """Gives bytes where the archive holds nothing but a text table."""
    archive = Archive(data)
    if "xl/workbook.xml" in archive.paths:
        from engine.formats.xlsx import read_workbook

        return read_workbook(archive, options, report)
    if "content.xml" in archive.paths or "[Content_Types].xml" in archive.paths:
        raise InputError("This office document is not an XLSX workbook. Save its table as XLSX or CSV.")
    if package := _find_dataset(archive, report):
        return read_cldf(package, options, report)
    tables = [path for path in archive.paths if path.lower().endswith((".tsv", ".csv", ".qlc"))]
    if len(tables) == 1 and not (table := archive.get(tables[0]) or b"").startswith(b"PK"):
        return table
    content = f"It holds {some(archive.paths)}" if archive.paths else "It is empty"
    raise InputError(f"The archive is not a wordlist: it has no CLDF metadata and no {FORMS_NAME}. {content}.")


def read_lone_forms(data: bytes, options: Options, report: Report) -> Reading:
    return read_cldf(load_without_metadata({FORMS_NAME: data}, FORMS_NAME), options, report)


def read_folder(path: Path, options: Options, report: Report) -> Reading:
    """From a dataset's folder, the folder above it, or its metadata file."""
    if path.is_file():
        return read_cldf(load(Folder(path.parent), path.name, report), options, report)
    if not path.is_dir():
        raise InputError("There is no such file.")
    if package := _find_dataset(Folder(path), report):
        return read_cldf(package, options, report)
    raise InputError(f"The folder has no CLDF metadata and no {FORMS_NAME}.")


def is_dataset(path: Path) -> bool:
    """Whether a folder is one CLDF dataset."""
    folder = Folder(path)
    return bool(find_metadata(folder, Report()) or _form_table(folder))


def _find_dataset(files: Archive | Folder, report: Report) -> Package | None:
    if metadata := find_metadata(files, report):
        return load(files, metadata, report)
    forms = _form_table(files)
    return load_without_metadata(files, forms) if forms else None


def _form_table(files: Archive | Folder) -> str | None:
    paths = (path.removesuffix(".zip") for path in files.paths)
    return next((path for path in paths if posixpath.basename(path) == FORMS_NAME), None)
