"""Reads a language maker's sheet, or any list of ideas, as rows of cells."""

import difflib
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import polars as pl

from lexstore.errors import LexstoreWarning, SourceError, counted, note, option
from lexstore.sheet.columns import (
    EDITED,
    FILLED_IN,
    GLOSS,
    GLOSS_HEADINGS,
    MAX_CELL,
    MAX_IDEAS,
    STAMP,
    Row,
    column,
    is_too_long,
    yielding_heading,
)
from lexstore.sheet.conversions import unguarded
from lexstore.sheet.stamps import Medium, read_stamp
from lexstore.sheet.statuses import CHOICES, STATUSES
from lexstore.sheet.tabs import idea_tabs, is_workbook
from lexstore.sources.header import Column
from lexstore.sources.source import Source
from lexstore.sources.tables import LINE, OTHER, read_whole
from lexstore.vocabulary.idea import SUGGESTED

WORD_HEADING = re.compile(r"(?i:(conlang )?word)|[^a-z]+ WORD")
"""PolyGlot heads the forms with the language's name and WORD."""


@dataclass(frozen=True)
class SheetTable:
    """A file, a frame or one tab of a workbook."""

    source: Source
    columns: list[Column]
    """Those of our columns that it has."""
    other_headings: list[str]
    """Its other columns, from left to right."""
    rows: list[Row]
    """Each has `line`, `other`, and our columns that the table has. Its stamp is a `Stamp` or None."""


def read_tables(source: Source) -> list[SheetTable]:
    if not is_workbook(source.data):
        return [_table(replace(source, sheet=None))]
    tabs = [source.sheet] if source.sheet else idea_tabs(source)
    tables = [_table(replace(source, sheet=tab)) for tab in tabs] or [_table(source)]
    origins = [next((row[STAMP].origin for row in table.rows if row[STAMP]), None) for table in tables]
    if len({origin[0] for origin in origins if origin}) > 1:
        raise SourceError(source, f"its tabs are of several vocabularies. Give one with {option('sheet', tabs[0])}.")
    # A tab with older stamps is a copy that the user has put by.
    newest = max(filter(None, origins), default=None)
    tables = [table for table, origin in zip(tables, origins, strict=True) if origin in (newest, None)]
    glosses = {table.source.sheet: {row["gloss"] for row in table.rows} - {None} for table in tables}
    for (tab, one), (other_tab, other) in combinations(glosses.items(), 2):
        if 2 * len(one & other) > len(one | other):
            cause = f"the tabs {tab!r} and {other_tab!r} have much the same ideas."
            raise SourceError(source, f"{cause} Give the one to read, as {option('sheet', tab)}.")
    return tables


def _table(source: Source) -> SheetTable:
    if isinstance(source.data, pl.DataFrame) and source.data.width == 1:
        source = replace(source, columns=source.columns or {"gloss": 1})
    first, cells = _first_reading(source)
    columns = _columns(source, first, cells)
    if columns != first:
        cells = _read_quietly(source, columns)
    stamps = [read_stamp(cell) for cell in cells[STAMP]] if STAMP in cells else [None] * cells.height
    is_guarded = any(stamp and stamp.medium == Medium.GUARDED_CSV for stamp in stamps)

    others = [name for name in cells.columns if name.startswith(OTHER)]
    headings = {name: name.removeprefix(OTHER) for name in others}
    headings = {name: unguarded(heading) if is_guarded else heading for name, heading in headings.items()}
    texts = [cells[name].cast(pl.String).replace("", None) for name in others if not cells[name].dtype.is_nested()]
    kept = [text.name for text in texts if text.count() or not headings[text.name].startswith("column ")]
    present = [wanted for wanted in columns if wanted.name in cells]
    rows = []
    for row, stamp in zip(cells.with_columns(texts).iter_rows(named=True), stamps, strict=True):
        if any(map(is_too_long, row.values())):
            raise SourceError(
                source, f"a cell has more than the {MAX_CELL:,} characters that a sheet holds.", row[LINE]
            )
        if is_guarded:
            row = {name: unguarded(cell) if isinstance(cell, str) else cell for name, cell in row.items()}
        ours = {wanted.name: row[wanted.name] for wanted in present}
        rows.append(ours | {LINE: row[LINE], "other": {headings[name]: row[name] for name in kept}, STAMP: stamp})
    return SheetTable(source, present, list(headings.values()), rows)


def _first_reading(source: Source) -> tuple[list[Column], pl.DataFrame]:
    rest = [*map(column, EDITED), Column(STAMP)]
    if isinstance(source.data, Path) and ".txt" in source.data.suffixes:
        with suppress(SourceError):  # In a bare list, a first line such as `word` is an idea.
            columns = [replace(GLOSS, headings=("gloss",)), *rest]
            return columns, read_whole(source, columns, MAX_IDEAS, others=True)
    try:
        return [GLOSS, *rest], read_whole(source, [GLOSS, *rest], MAX_IDEAS, others=True)
    except SourceError:
        with suppress(SourceError):
            if not source.columns and (heading := _stamped_gloss_heading(source)):
                columns = [replace(GLOSS, headings=(heading,)), *rest]
                return columns, read_whole(source, columns, MAX_IDEAS, others=True)
        raise


def _read_quietly(source: Source, columns: list[Column]) -> pl.DataFrame:
    """For a second reading, as the first has said what there is to say."""
    with warnings.catch_warnings(action="ignore", category=LexstoreWarning):
        return read_whole(source, columns, MAX_IDEAS, others=True)


def _fit_their_stamps(glosses: pl.Series, stamps: pl.Series) -> bool:
    stamped = [(stamp, gloss) for cell, gloss in zip(stamps, glosses, strict=True) if (stamp := read_stamp(cell))]
    return 2 * sum(stamp.has_gloss(gloss) for stamp, gloss in stamped) > len(stamped)


def _stamped_gloss_heading(source: Source) -> str | None:
    """An export's glosses are known by their stamps, whatever their heading has become."""
    cells = _read_quietly(source, [Column(STAMP, required=True)])
    others = (name for name in cells.columns if name.startswith(OTHER) and cells[name].dtype == pl.String)
    return next((name.removeprefix(OTHER) for name in others if _fit_their_stamps(cells[name], cells[STAMP])), None)


def _columns(source: Source, first: list[Column], cells: pl.DataFrame) -> list[Column]:
    """Which columns are ours depends on whether the table is an export, which the first reading shows."""
    statuses = [cell.casefold() for cell in cells["status"].drop_nulls()] if "status" in cells else []
    is_stamped = STAMP in cells and cells[STAMP].count() > 0
    is_export = is_stamped or SUGGESTED in statuses
    headings = [name.removeprefix(OTHER) for name in cells.columns if name.startswith(OTHER)]
    columns = {wanted.name: wanted for wanted in first}
    if is_export and not source.columns and not (is_stamped and _fit_their_stamps(cells["gloss"], cells[STAMP])):
        if is_stamped and (heading := _stamped_gloss_heading(source)):
            columns["gloss"] = replace(GLOSS, headings=(heading,))
            again = list(columns.values())
            return _columns(replace(source, columns={"gloss": heading}), again, _read_quietly(source, again))
        if "form" in cells and cells["gloss"].equals(cells["form"]):
            columns["gloss"] = replace(GLOSS, headings=GLOSS_HEADINGS)
    if not is_export and _are_the_users_own(statuses):
        columns["status"] = Column("status", headings=(yielding_heading("status"),))
        if ours := sum(status in CHOICES for status in statuses):
            note(
                f"{counted(ours, 'status was', 'statuses were')} not applied, as most in that column are your own. "
                f"Put lexstore's, such as `root` and `pinned`, in a column `{yielding_heading('status')}`."
            )
    words = [heading for heading in headings if WORD_HEADING.fullmatch(heading)]
    if "form" not in cells and len(words) == 1:
        columns["form"] = Column("form", headings=(words[0],))
        headings.remove(words[0])
    for name in FILLED_IN if is_export else ():
        if not {name, yielding_heading(name)}.isdisjoint(map(str.casefold, headings)):
            columns[name] = column(name)
    return list(columns.values())


def _are_the_users_own(statuses: list[str]) -> bool:
    """Such as `official` and `draft`. A column of our statuses, or of slips for them, is ours."""
    ours = {status: bool(difflib.get_close_matches(status, STATUSES, 1, 0.8)) for status in set(statuses)}
    return 2 * sum(ours[status] for status in statuses) < len(statuses)
