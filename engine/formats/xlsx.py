"""Excel workbooks. Text is written as text, so that a form which begins with `=` starts no formula."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from typing import Any
from xml.sax.saxutils import escape

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.utils.escape import unescape

from engine.errors import InputError
from engine.formats import limits
from engine.formats.archive import Archive, pack
from engine.formats.cells import nfc
from engine.formats.layout import is_understood
from engine.formats.long_export import long_rows
from engine.formats.reading import Options, Report, Row, Sheet, some
from engine.formats.text import INVISIBLE, numbered
from engine.wordlist import Wordlist

EXCEL_ROWS = 1_048_576
EXCEL_CELL_CHARACTERS = 32_767
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MERGED_DOWN = re.compile(rb'mergeCell ref="([A-Z]{1,3})([0-9]{1,7}):\1([0-9]{1,7})"')
_EMPTY_FORMULA = re.compile(rb'<c r="([A-Z0-9]{2,10})"[^<>]{0,100}><f>[^<]{0,1000}</f>(?:<v ?/>|<v></v>)?</c>')
_DATED = re.compile(rb"<dcterms:(created|modified).*?</dcterms:\1>")
_SHEET, _END_OF_ROWS = "xl/worksheets/sheet1.xml", b"</sheetData>"


def read_workbook(archive: Archive, options: Options, report: Report) -> Sheet:
    """The chosen sheet, or the first that holds a wordlist."""
    # Unpacked here first, so that openpyxl meets no part that is larger than it says.
    if any(b"<!ENTITY" in part for part in archive.all_files().values()):
        raise InputError("The workbook declares XML entities, which no spreadsheet program does.")
    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(
                io.BytesIO(archive.data), read_only=True, data_only=True, keep_links=False
            )
            sheets = sorted(workbook.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
            names = tuple(sheet.title for sheet in sheets)
            name, rows = _chosen_sheet(sheets, options)
            # A sheet that is read as a stream tells nothing of its merged cells and formulas.
            markup = (archive.get(workbook[name]._worksheet_path) or b"") if name else b""
    except InputError:
        raise
    except Exception:  # openpyxl lets out whatever its parsers raise
        raise InputError("The workbook is damaged. Open it and save it again as XLSX.") from None
    for other in names:
        if other != name:
            report.add(f"The sheet “{name}” was read, and not", other)
    for cell in _EMPTY_FORMULA.findall(markup):
        report.add(
            "Cells with a formula and no value were read as empty. If one is a word, format it as text", cell.decode()
        )
    merged = [
        (column_index_from_string(column.decode()) - 1, int(top), int(bottom))
        for column, top, bottom in _MERGED_DOWN.findall(markup)
    ]
    return Sheet(rows, "Excel workbook", name, names, tuple(merged))


def write_workbook(wordlist: Wordlist) -> bytes:
    header, *rows = long_rows(wordlist)
    limits.check(len(rows), EXCEL_ROWS - 1, "words for an Excel sheet")
    workbook = openpyxl.Workbook(write_only=True)
    workbook.properties.creator = "cognateweb"
    sheet = workbook.create_sheet("Judgments and proposals" if wordlist.proposals else "Judgments")
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(rows) + 1}"
    for column, name in enumerate(header):
        longest = max((len(row[column]) for row in rows[:500]), default=0)
        sheet.column_dimensions[get_column_letter(column + 1)].width = min(max(longest, len(name)) + 4, 40)
    titles = [_text_cell(sheet, name) for name in header]
    for title in titles:
        title.font = Font(bold=True)
    sheet.append(titles)
    buffer = io.BytesIO()
    workbook.save(buffer)
    parts = Archive(buffer.getvalue()).all_files()
    parts[_SHEET] = parts[_SHEET].replace(_END_OF_ROWS, "".join(_rows_markup(rows)).encode() + _END_OF_ROWS)
    parts["docProps/core.xml"] = _DATED.sub(b"", parts["docProps/core.xml"])  # the same wordlist gives the same bytes
    return pack(parts)


def _rows_markup(rows: list[list[str]]) -> Iterator[str]:
    """For the rows under the header, which openpyxl takes many times as long to write."""
    letters = [get_column_letter(number) for number in range(1, len(rows[0]) + 1)] if rows else []
    for number, row in enumerate(rows, 2):
        whole = "".join(row)
        texts = row if _escaped(whole) == whole else map(_escaped, row)
        cells = [
            f'<c r="{letter}{number}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
            for letter, text in zip(letters, texts, strict=True)
            if text
        ]
        yield f'<row r="{number}">{"".join(cells)}</row>'


def _escaped(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text)[:EXCEL_CELL_CHARACTERS]).replace("\r", "&#13;")


def _text_cell(sheet: Any, text: str) -> Any:
    cell = WriteOnlyCell(sheet, _NOT_XML.sub(" ", text))
    cell.data_type = "s"
    return cell


def _chosen_sheet(sheets: list[Any], options: Options) -> tuple[str, list[Row]]:
    if options.sheet is not None:
        for sheet in sheets:
            if sheet.title == options.sheet:
                return sheet.title, numbered(_records(sheet))
        raise InputError(f"There is no sheet “{options.sheet}”, only {some([sheet.title for sheet in sheets])}.")
    largest: tuple[str, list[Row]] = ("", [])
    for sheet in sheets:
        rows = numbered(_records(sheet))
        if is_understood(rows):
            return sheet.title, rows
        largest = max(largest, (sheet.title, rows), key=lambda named: len(named[1]))
    return largest


def _records(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # the stated size is often wrong
    cells_read = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells_read += len(values)
        limits.check(number, EXCEL_ROWS, "rows")
        limits.check(cells_read, limits.CELLS, "cells")
        record = [_text(value) for value in values]
        while record and not record[-1]:
            record.pop()
        yield record


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return nfc(INVISIBLE.sub("", _NOT_XML.sub("", unescape(value) if "_x000" in value else value)))
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)
