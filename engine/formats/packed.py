"""Finds the wordlist in a zip or a folder: a CLDF dataset, a workbook, or one zipped table."""

import posixpath
from pathlib import Path

from engine.errors import InputError
from engine.formats.archive import Archive, Folder
from engine.formats.cldf.package import find_metadata, load, load_without_metadata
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
    if metadata := find_metadata(archive, report):
        return read_cldf(load(archive, metadata, report), options, report)
    for path in archive.paths:
        if posixpath.basename(path).removesuffix(".zip") == FORMS_NAME:
            return read_cldf(load_without_metadata(archive, path.removesuffix(".zip")), options, report)
    tables = [path for path in archive.paths if path.lower().endswith((".tsv", ".csv", ".qlc"))]
    if len(tables) == 1 and not (table := archive.get(tables[0]) or b"").startswith(b"PK"):
        return table
    content = f"It holds {some(archive.paths)}" if archive.paths else "It is empty"
    raise InputError(f"The archive is not a wordlist: it has no CLDF metadata and no {FORMS_NAME}. {content}.")


def read_lone_forms(data: bytes, options: Options, report: Report) -> Reading:
    return read_cldf(load_without_metadata({FORMS_NAME: data}, FORMS_NAME), options, report)


def read_folder(path: Path, options: Options, report: Report) -> Reading:
    """From a dataset's folder, the folder above it, or its metadata file."""
    if path.is_dir():
        found = sorted(path.glob("*metadata.json")) + sorted(path.glob("cldf/*metadata.json"))
        found = [file for file in found if b'"tables"' in file.read_bytes()]
        if not found:
            if not (path / FORMS_NAME).is_file():
                raise InputError(f"The folder has no CLDF metadata and no {FORMS_NAME}.")
            return read_cldf(load_without_metadata(Folder(path), FORMS_NAME), options, report)
        path = found[0]
    if not path.is_file():
        raise InputError("There is no such file.")
    return read_cldf(load(Folder(path.parent), path.name, report), options, report)
