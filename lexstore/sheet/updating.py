"""Brings the user's workbook up to a version, by writing only the cells that differ."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from xlsxwriter.utility import xl_rowcol_to_cell

from lexstore.errors import counted, first_few, note
from lexstore.formatting import FORMULA_START
from lexstore.sheet.columns import EDITED, FILLED_IN, STAMP, TAB, Row, definition_heading, heading_beside, saved_cells
from lexstore.sheet.idea_list import IDEA
from lexstore.sheet.layout import TableLayout, table_layout
from lexstore.sheet.package import Package
from lexstore.sheet.reading import SheetTable
from lexstore.sheet.stamps import Medium, stamp_text
from lexstore.sheet.tabs import tab_names
from lexstore.sheet.worksheet import Worksheet
from lexstore.sheet.writing import sheet_frame
from lexstore.sources.tables import LINE
from lexstore.vocabulary.version import Version, is_model_written

FIRST_ADDED = ("form", "left", "right", "status", "quality", "remark")
"""The columns that a list gets when it is first filled. Others are added once they have something to hold."""
NUMBERS = ("quality", "max_uses")


@dataclass(frozen=True)
class Placement:
    """A line of a tab, what it holds now, and the saved row that it is to hold."""

    line: int
    seen: Row
    position: int
    saved: Row | None


def _add_tab(package: Package, taken: Sequence[str], version: Version) -> None:
    names = chain([TAB], (f"{TAB} {number}" for number in count(2)))
    tab = next(name for name in names if name not in map(str.casefold, taken))
    package.add_tab(tab)
    page, sheet = Worksheet(package, tab), sheet_frame(version, Medium.WORKBOOK)
    for column in sheet:
        at = page.add_column(1, column.name)
        for line, cell in enumerate(column, 2):
            page.set(line, at, cell, column.name in EDITED and column.name not in NUMBERS)
    page.finish(1, {})


def updated(file: Path, tables: Sequence[SheetTable], version: Version) -> bytes:
    """`tables` are the workbook's own. New ideas go below the first. With none that has headings, a tab is added."""
    content = file.read_bytes()
    package = Package(content)
    layouts = [table_layout(content, table) for table in tables]
    if not layouts or not all(layouts):
        _add_tab(package, tab_names(file), version)
        return package.content()
    saved = {idea.gloss: pair for idea, pair in zip(version.ideas(), enumerate(version.all_rows, 1), strict=True)}
    shown = {row.get(IDEA) for table in tables for row in table.rows}
    new = [pair for gloss, pair in saved.items() if gloss not in shown]
    formulas = []
    for table, layout in zip(tables, filter(None, layouts), strict=True):
        tab = TabUpdate(package, table, layout)
        placed = [Placement(row[LINE], row, *saved.get(row[IDEA], (0, None))) for row in table.rows if IDEA in row]
        gone = [at for at, place in enumerate(placed) if not place.saved]
        # A few rows that have gone are left empty, so that their colours and comments pass to no other idea.
        for at in gone[: len(new)] if 2 * len(gone) > len(placed) else ():
            placed[at] = Placement(placed[at].line, placed[at].seen, *new.pop(0))
        below = max((place.line for place in placed), default=layout.header_line) + 1
        placed += [Placement(line, {"other": {}}, *pair) for line, pair in enumerate(new, below)]
        formulas += tab.write(placed, version)
        new = []
    if formulas:
        count = counted(len(formulas), "cell keeps your formula", "cells keep your formulas")
        note(f"{count}. Clear a cell to get the search's value: {first_few(formulas)}.")
    package.recalculate_when_opened()
    return package.content()


class TabUpdate:
    def __init__(self, package: Package, table: SheetTable, layout: TableLayout) -> None:
        self.page = Worksheet(package, layout.tab)
        self.header_line, self.headings = layout.header_line, layout.headings
        self.ours, self.own = dict(layout.ours), dict(layout.own)
        self.added: dict[int, str] = {}
        self.was_csv = any(row[STAMP] and row[STAMP].medium.is_csv for row in table.rows)

    def _differs(self, seen: object, value: object) -> bool:
        """In what was a CSV, a cell may differ from what was read in it by a guard's apostrophe."""
        return seen != value or (self.was_csv and isinstance(value, str) and bool(re.match(FORMULA_START, value)))

    def write(self, placed: Sequence[Placement], version: Version) -> list[str]:
        """Gives the cells whose formulas were left in place of a new value."""
        self._add_columns([place.saved for place in placed if place.saved])
        formulas: list[str] = []
        for place in placed:
            cells = saved_cells(place.saved) if place.saved else {}
            differing = [
                name for name in self.ours if name != STAMP and self._is_outdated(place, name, cells.get(name))
            ]
            held = [name for name in differing if self.page.has_formula(place.line, self.ours[name])]
            for name in (name for name in differing if name not in held):
                self.page.set(place.line, self.ours[name], cells.get(name), name not in NUMBERS)
            self._write_own(place)
            if place.saved and place.saved["idea"]:
                medium = Medium.BESIDE_FORMULAS if held else Medium.WORKBOOK
                self.page.set(
                    place.line, self.ours[STAMP], stamp_text(version.about, place.position, place.saved, medium)
                )
                formulas += (xl_rowcol_to_cell(place.line - 1, self.ours[name]) for name in held if name in EDITED)
            elif not self.page.has_formula(place.line, self.ours[STAMP]):
                self.page.set(place.line, self.ours[STAMP], None)
        self.page.finish(self.header_line, self.added)
        return formulas

    def _is_outdated(self, place: Placement, name: str, value: object) -> bool:
        """A cell that an idea's row does not have yet is written even if empty, so that it gets the format for text."""
        if name == "quality":
            return place.seen.get(name) != (None if value is None else f"{value:g}")
        is_missing = name not in place.seen and bool(place.saved and place.saved["idea"])
        return is_missing or (self.was_csv and name == "gloss") or self._differs(place.seen.get(name), value)

    def _add_columns(self, rows: Sequence[Row]) -> None:
        filled = {name for row in rows for name, cell in saved_cells(row).items() if cell is not None}
        wanted = [*(() if STAMP in self.ours else FIRST_ADDED), *(name for name in EDITED if name in filled)]
        if any(map(is_model_written, rows)):
            wanted.append("precedents")
        # A filled sheet's column of such a name is read as ours, unless ours stands beside it.
        wanted += (name for name in FILLED_IN if heading_beside(name, self.own) != name)
        for name in (name for name in dict.fromkeys(wanted) if name not in self.ours):
            self.ours[name] = self._add_column(heading_beside(name, [*self.own, *self.headings]))
        for heading in (heading for row in rows for heading, cell in row["other"].items() if cell):
            if self._own_column(heading) is None:
                self.own[heading] = self._add_column(heading)
        if STAMP not in self.ours:
            self.ours[STAMP] = self._add_column(STAMP)

    def _add_column(self, heading: str) -> int:
        at = self.page.add_column(self.header_line, heading)
        self.added[at] = heading
        return at

    def _own_column(self, heading: str) -> int | None:
        return self.own.get((definition_heading([heading]) and definition_heading(self.own)) or heading)

    def _write_own(self, place: Placement) -> None:
        values = {self._own_column(heading): cell for heading, cell in (place.saved or {}).get("other", {}).items()}
        definition = definition_heading(self.own)
        if definition and "word" in self.ours and place.saved and not values.get(self.own[definition]):
            values[self.own[definition]] = " + ".join(place.saved["parts"] or ()) or None
        for heading, at in self.own.items():
            # A column that the version lacks is not its to empty, unless the row itself has gone.
            is_said = at in values or not place.saved or place.seen.get("gloss") != place.saved["idea"]
            if (
                is_said
                and self._differs(place.seen["other"].get(heading), values.get(at))
                and not self.page.has_formula(place.line, at)
            ):
                self.page.set(place.line, at, values.get(at))
