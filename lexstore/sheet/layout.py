"""Where a table's cells stand in its xlsx file, and which of them are formulas."""

import io
import re
from dataclasses import dataclass
from pathlib import Path
from zipfile import is_zipfile

from python_calamine import CalamineWorkbook

from lexstore.sheet.package import Package
from lexstore.sheet.reading import SheetTable
from lexstore.sheet.worksheet import Worksheet
from lexstore.sources.header import locate
from lexstore.sources.tables import LINE

FORMULA = re.compile(rb"<(\w+:)?f[ >/]")


@dataclass(frozen=True)
class TableLayout:
    tab: str
    header_line: int
    headings: list[str]
    ours: dict[str, int]
    own: dict[str, int]
    """The place of each of the user's own columns, by its heading."""


def table_layout(content: bytes, table: SheetTable) -> TableLayout | None:
    """None for a bare list, which has no headings."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    tab = next((name for name in book.sheet_names if name.casefold() == (table.source.sheet or "").casefold()), None)
    if tab is None:
        return None
    above = table.rows[0][LINE] - 1 if table.rows else None
    rows = book.get_sheet_by_name(tab, load_merged_cells=False).to_python(skip_empty_area=False, nrows=above)
    for line, cells in reversed(list(enumerate(rows[:above], 1))):
        headings = [str(cell) for cell in cells]
        if "gloss" in (ours := locate(headings, table.columns, table.source)):
            rest = (at for at in range(len(headings)) if at not in ours.values())
            return TableLayout(tab, line, headings, ours, dict(zip(table.other_headings, rest, strict=False)))
    return None


def calculated_cells(table: SheetTable) -> dict[int, list[str]]:
    """By line, the headings of the user's own cells that are formulas, and so change without an edit."""
    file = table.source.data
    if not (isinstance(file, Path) and file.suffix.lower() == ".xlsx" and is_zipfile(file)):
        return {}
    content = file.read_bytes()
    if not (layout := table_layout(content, table)):
        return {}
    package = Package(content)
    if not FORMULA.search(package.archive.read(package.tabs()[layout.tab])):
        return {}
    page = Worksheet(package, layout.tab)
    return {line: [heading for heading, at in layout.own.items() if page.has_formula(line, at)] for line in page.rows}
