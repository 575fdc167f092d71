"""Import and export against pycldf's reading: `python -m benchmarks.exchange [DATASET.zip] [--cpu]`.

It works in a scratch database: SQLite, or one beside `DATABASE_URL`.
"""

import argparse
import csv
import io
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import pycldf

from benchmarks.scratch import scratch_database
from engine.formats.archive import Archive, pack
from engine.formats.text import format_csv

IECOR = Path(__file__).resolve().parents[2] / "shared" / "cldf" / "iecor.zip"
REPEATS = 3
Clock = Callable[[], float]
# The columns that set a copy of the rows apart, so that it holds new languages and sets.
COPIED = {
    "languages.csv": ("ID", "Name"),
    "forms.csv": ("ID", "Language_ID"),
    "cognates.csv": ("ID", "Form_ID", "Cognateset_ID"),
    "cognatesets.csv": ("ID",),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, nargs="?", default=IECOR)
    parser.add_argument("--cpu", action="store_true", help="count this process's CPU seconds, for a busy machine")
    args = parser.parse_args()
    clock: Clock = time.process_time if args.cpu else time.perf_counter
    data = args.dataset.read_bytes()
    with scratch_database() as vendor:
        runs = [(read_with_pycldf(data, clock), *import_and_export(data, clock)) for _ in range(REPEATS)]
        peer, importing, exporting = map(min, zip(*runs, strict=True))
        large_import, large_export = import_and_export(multiplied(data, 10), clock)
    print(f"{args.dataset.name} on {vendor}, {'CPU' if args.cpu else 'wall-clock'} seconds\n")
    print("| step | seconds | of pycldf's time | ten times the rows: seconds | growth |\n|---|--:|--:|--:|--:|")
    print(f"| pycldf reads every row | {peer:.2f} | 1.00 | | |")
    for step, usual, large in (("import job", importing, large_import), ("CLDF export", exporting, large_export)):
        print(f"| {step} | {usual:.2f} | {usual / peer:.2f} | {large:.1f} | {large / usual:.1f} |")


def read_with_pycldf(data: bytes, clock: Clock) -> float:
    """From files that are unpacked already."""
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(data)).extractall(folder)
        metadata = next(Path(folder).rglob("*-metadata.json"))
        start = clock()
        for table in pycldf.Dataset.from_metadata(metadata).tables:
            for _ in table:
                pass
        return clock() - start


def import_and_export(data: bytes, clock: Clock) -> tuple[float, float]:
    """From the upload's bytes to the committed dataset, and from there to the export's bytes."""
    from django.core.files.base import ContentFile

    from annotation.accounts.models import User
    from annotation.exchange.exports import export
    from annotation.exchange.imports import start_import
    from annotation.exchange.uploads import keep_upload
    from annotation.jobs.attempt import run_job

    user, _ = User.objects.get_or_create(username="benchmark")
    scope, job = start_import(keep_upload(user, ContentFile(data, "dataset.zip")))
    start = clock()
    run_job(job.pk)
    imported = clock()
    scope.dataset.refresh_from_db()
    export(scope, "cldf")
    return imported - start, clock() - imported


def multiplied(data: bytes, times: int) -> bytes:
    files = Archive(data).all_files()
    for path, content in files.items():
        if names := COPIED.get(Path(path).name):
            header, *rows = csv.reader(io.StringIO(content.decode(), newline=""))
            renamed = [name in names for name in header]
            copies = [
                [
                    f"{cell}-{copy}" if copy and is_renamed else cell
                    for cell, is_renamed in zip(row, renamed, strict=True)
                ]
                for copy in range(times)
                for row in rows
            ]
            files[path] = format_csv([header, *copies]).encode()
    return pack(files)


if __name__ == "__main__":
    main()
