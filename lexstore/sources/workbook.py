"""Reads a spreadsheet's sheets as rows of text cells, and marks the cells that do not hold what was typed."""

import io
import re
from collections.abc import Iterator
from datetime import date, time, timedelta
from functools import partial
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineWorkbook, CellError, MergedCellsNotSupported
from xlsxwriter.utility import xl_rowcol_to_cell

from lexstore.errors import SourceError
from lexstore.sources.files import Stream
from lexstore.sources.grid import FAULT, Grid, Row, as_frames, preview_of
from lexstore.sources.source import Source

ERROR = "holds the error {}. Mend it or clear it."
DATE = "holds the date or time {}, which a spreadsheet makes of text such as mar1. Format it as text and retype it."
UNCALCULATED = "has a formula with no saved value. Open the workbook in a spreadsheet, recalculate it and save it."


def workbook_grids(stream: Stream, source: Source) -> list[Grid]:
    content = stream.read()
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [name for name in book.sheet_names if name.casefold() == (source.sheet or name).casefold()]
        if not names:
            raise SourceError(source, f"no sheet {source.sheet!r}. It has {', '.join(book.sheet_names)}.")
        names.sort(key=lambda name: name.casefold() != source.name)  # of equals, the first is read
        sheets = {name: _cells(book, name) for name in names}
        formulas = _uncalculated_formulas(content)
    except (CalamineError, ElementTree.ParseError) as error:
        raise SourceError(source, f"the workbook cannot be read ({error}).") from error
    grids = []
    for name, cells in sheets.items():
        preview, rows = (_rows(cells, name, formulas.get(name, set())) for _ in range(2))
        grids.append(Grid(preview_of(preview), rows, partial(as_frames, rows, source=source), sheet=name))
    return grids


def _cells(book: CalamineWorkbook, name: str) -> list[list[Any]]:
    """A cell that is merged down a column, as a word over its trials, is in each of its rows."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    cells: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, right) in merged:
        for row in cells[top + 1 : bottom + 1] if left == right and left < len(cells[0] if cells else ()) else ():
            row[left] = cells[top][left]
    return cells


def _uncalculated_formulas(content: bytes) -> dict[str, set[str]]:
    """By sheet, the cells of an xlsx file whose formulas a program wrote with no value, or with 0 in its place."""
    if not is_zipfile(file := io.BytesIO(content)) or "xl/workbook.xml" not in (book := ZipFile(file)).namelist():
        return {}
    index = ElementTree.fromstring(book.read("xl/workbook.xml"))
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): "xl/" + link.attrib["Target"].removeprefix("/xl/") for link in links}
    placeholder = "0" if index.find("{*}calcPr[@fullCalcOnLoad='1']") is not None else None
    found = {}
    for sheet in index.iterfind(".//{*}sheet"):
        part = next(parts[value] for key, value in sheet.items() if key.endswith("}id"))
        if re.search(rb"<(\w+:)?f[ >/]", xml := book.read(part)):
            found[sheet.attrib["name"]] = {
                cell.get("r", "")
                for cell in ElementTree.fromstring(xml).iterfind(".//{*}c[{*}f]")
                if (value := cell.findtext("{*}v")) in (None, placeholder) or (not value and cell.get("t") != "str")
            }
    return found


def _rows(cells: list[list[Any]], sheet: str, uncalculated: set[str]) -> Iterator[Row]:
    def faulty(row: int, column: int, shown: str, cause: str) -> str:
        return f"{shown}{FAULT}cell {xl_rowcol_to_cell(row, column)} of {sheet!r} {cause.format(shown)}"

    def text(row: int, column: int, cell: object) -> str:
        if uncalculated and xl_rowcol_to_cell(row, column) in uncalculated:
            return faulty(row, column, "", UNCALCULATED)
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0")
        if isinstance(cell, bool):
            return str(cell).lower()  # Excel makes booleans of the words `true` and `false`
        if isinstance(cell, CellError):
            return faulty(row, column, cell.value, ERROR)
        if isinstance(cell, date | time | timedelta):
            return faulty(row, column, str(cell), DATE)
        return str(cell)

    return ((row + 1, [text(row, *cell) for cell in enumerate(values)]) for row, values in enumerate(cells))
