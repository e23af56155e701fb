"""Sets cells in one tab of an xlsx file. No cell ever moves, so whatever refers to one still does."""

import re

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol, xl_range, xl_range_abs, xl_rowcol_to_cell

from lexstore.sheet.package import Element, Package, add_child, tag_like

UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
"""What XML cannot hold, and text that looks like the escape for it."""
SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class Worksheet:
    """Lines count from 1, and columns from 0."""

    def __init__(self, package: Package, tab: str) -> None:
        self.package, self.tab, self.part = package, tab, package.tabs()[tab]
        self.root = package.part(self.part)
        (self.data,) = self.root.iterfind("{*}sheetData")
        self.text_style = package.text_style()
        self.column_styles = [
            (range(int(span.get("min", 1)) - 1, int(span.get("max", 1))), span.get("style"))
            for span in self.root.iterfind("{*}cols/{*}col")
        ]
        self.rows: dict[int, Element] = {}
        self.cells: dict[int, dict[int, Element]] = {}
        line = 0
        for row in self.data.iterfind("{*}row"):  # A row or a cell need not give its place.
            line = int(row.get("r", line + 1))
            row.set("r", str(line))
            self.rows[line], self.cells[line], at = row, {}, -1
            for cell in row.iterfind("{*}c"):
                at = xl_cell_to_rowcol(cell.get("r"))[1] if cell.get("r") else at + 1
                cell.set("r", xl_rowcol_to_cell(line - 1, at))
                self.cells[line][at] = cell
        filled = [(line, at) for line, cells in self.cells.items() for at, cell in cells.items() if len(cell)]
        self.last_line = max((line for line, _ in filled), default=0)
        self.width = max((at + 1 for _, at in filled), default=0)

    def has_formula(self, line: int, at: int) -> bool:
        cell = self.cells.get(line, {}).get(at)
        return cell is not None and cell.find("{*}f") is not None

    def add_column(self, line: int, heading: str) -> int:
        """To the right of all that the tab holds, with the look of the heading before it."""
        at, self.width = self.width, self.width + 1
        self.set(line, at, heading)
        if (before := self.cells[line].get(at - 1)) is not None:
            self.cells[line][at].set("s", before.get("s", "0"))
        return at

    def set(self, line: int, at: int, value: str | float | None, is_text_column: bool = False) -> None:
        cell = self.cells.get(line, {}).get(at)
        if cell is None:
            if value is None and not is_text_column:
                return
            cell = self._new_cell(line, at, is_text_column)
        cell[:] = []
        for name in ("t", "vm", "cm"):
            cell.attrib.pop(name, "")
        if isinstance(value, str):
            cell.set("t", "inlineStr")
            text = add_child(add_child(cell, "is"), "t")
            text.set(SPACE, "preserve")
            text.text = UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
        elif value is not None:
            add_child(cell, "v").text = repr(value)
        self.last_line = max(self.last_line, line)

    def _new_cell(self, line: int, at: int, is_text: bool) -> Element:
        if line not in self.rows:
            self.rows[line], self.cells[line] = add_child(self.data, "row", r=str(line)), {}
        row, cells = self.rows[line], self.cells[line]
        row.attrib.pop("spans", "")
        cell = etree.Element(tag_like(row, "c"), r=xl_rowcol_to_cell(line - 1, at))
        column_style = next((style for span, style in self.column_styles if at in span and style != "0"), None)
        row_style = row.get("s") if row.get("customFormat") in ("1", "true") else None
        if style := row_style or column_style or (self.text_style if is_text else None):
            cell.set("s", style)
        row.insert(sum(other < at for other in cells), cell)
        cells[at] = cell
        return cell

    def finish(self, header_line: int, added: dict[int, str]) -> None:
        """Stretches the filter or table at the header over all rows and columns, or a sort would tear rows apart."""
        self.data[:] = [self.rows[line] for line in sorted(self.rows)]
        for dimension in self.root.iterfind("{*}dimension"):
            dimension.set(
                "ref", xl_range(0, 0, max(self.rows) - 1, max(max(cells, default=0) for cells in self.cells.values()))
            )
        for area in self.root.iterfind("{*}autoFilter"):
            if corners := self._stretched(area, header_line):
                self._rename_filter(xl_range_abs(*corners))
        for part in self.package.related(self.part, "table").values():
            self._stretch_table(self.package.part(part), header_line, added)

    def _stretched(self, area: Element, header_line: int, down: bool = True) -> tuple[int, int, int, int] | None:
        top, left, bottom, right = _corners(area)
        if top != header_line - 1:
            return None
        corners = top, left, max(bottom, self.last_line - 1) if down else bottom, max(right, self.width - 1)
        area.set("ref", xl_range(*corners))
        return corners

    def _rename_filter(self, cells: str) -> None:
        book = self.package.book
        number = str([tab.get("name") for tab in book.iterfind("{*}sheets/{*}sheet")].index(self.tab))
        for name in book.iterfind("{*}definedNames/{*}definedName[@name='_xlnm._FilterDatabase']"):
            if name.get("localSheetId") == number:
                name.text = f"{(name.text or '').rpartition('!')[0]}!{cells}"

    def _stretch_table(self, table: Element, header_line: int, added: dict[int, str]) -> None:
        top, _, _, right = _corners(table)
        if top != header_line - 1 or right + 1 != min(added, default=self.width):
            return
        for area in (table, *table.iterfind("{*}autoFilter")):
            self._stretched(area, header_line, down=table.get("totalsRowCount", "0") == "0")
        (columns,) = table.iterfind("{*}tableColumns")
        for heading in added.values():
            add_child(columns, "tableColumn", id=str(max(int(one.get("id", 0)) for one in columns) + 1), name=heading)
        columns.set("count", str(len(columns)))


def _corners(area: Element) -> tuple[int, int, int, int]:
    cells = area.get("ref", "A1").split(":")
    (top, left), (bottom, right) = xl_cell_to_rowcol(cells[0]), xl_cell_to_rowcol(cells[-1])
    return top, left, bottom, right
