"""Reads a sheet in any layout."""

from engine.formats.checks import finish
from engine.formats.layout import require_complete, understand
from engine.formats.long_table import read_long
from engine.formats.reading import Options, Reading, Report, Sheet, Table
from engine.formats.wide_table import read_wide


def survey_table(sheet: Sheet, options: Options) -> Table:
    table = understand(sheet.rows, options)
    table.sheet, table.sheets = sheet.name, sheet.siblings
    return table


def read_table(sheet: Sheet, options: Options, report: Report) -> Reading:
    table = survey_table(sheet, options)
    require_complete(table, options)
    for number, cells in sheet.rows:
        if number >= table.header_row:
            break
        if not cells[0].startswith(("#", "@")):
            report.add("Rows above the header were skipped", f"row {number}")
    reading = (read_long if table.layout == "long" else read_wide)(table, options, report)
    reading.table, reading.format = table, sheet.format
    return finish(reading, report)
