"""Reads a sheet in any layout."""

from bisect import bisect_left, bisect_right

from engine.formats.checks import finish
from engine.formats.layout import require_complete, understand
from engine.formats.long_table import read_long
from engine.formats.reading import Options, Reading, Report, Sheet, Table
from engine.formats.wide_table import read_wide


def survey_table(sheet: Sheet, options: Options) -> Table:
    table = understand(sheet.rows, options)
    table.sheet, table.sheets, table.format = sheet.name, sheet.siblings, sheet.format
    _spread_merged_cells(table, sheet)
    return table


def _spread_merged_cells(table: Table, sheet: Sheet) -> None:
    """A cell that is merged over several rows holds for each. A merged word is still one word."""
    numbers = [number for number, _ in table.rows] if sheet.merged else []
    reached: dict[int, int] = {}
    for column, top, bottom in sorted(sheet.merged):
        is_shared = column < len(table.roles) and table.roles[column] not in ("id", "form", "segments", "words")
        if not is_shared or top <= reached.get(column, 0):
            continue
        reached[column] = bottom
        covered = table.rows[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
        for _, cells in covered[1:]:
            cells[column] = cells[column] or covered[0][1][column]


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
