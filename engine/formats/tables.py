"""Reads a sheet in any layout."""

from engine.formats.checks import finish
from engine.formats.layout import require_complete, understand
from engine.formats.long_table import read_long
from engine.formats.reading import Options, Reading, Report, Row, Table
from engine.formats.wide_table import read_wide


def read_table(rows: list[Row], options: Options, report: Report | None = None) -> Reading:
    report = report or Report()
    table = understand(rows, options)
    require_complete(table, options)
    _report_titles(rows, table, report)
    reading = (read_long if table.layout == "long" else read_wide)(table, options, report)
    reading.table = table
    return finish(reading, report)


def _report_titles(rows: list[Row], table: Table, report: Report) -> None:
    for number, cells in rows:
        if number >= table.header_row:
            return
        if not cells[0].startswith(("#", "@")):
            report.add("Rows above the header were skipped", f"row {number}")
