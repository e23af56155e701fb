"""Splits vectors that R, pandas or a spreadsheet saved as a table, one column a dimension, into records."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import mode

import polars as pl

from lexstore.errors import SourceError, first_few
from lexstore.sources.grid import FAULT, Grid, Row, refuse_faulty, trimmed
from lexstore.sources.header import Column, locate, require
from lexstore.sources.header_search import note_unread_sheets, require_one_sheet
from lexstore.sources.numbers import MISSING, NumberColumn
from lexstore.sources.source import Source, Tally
from lexstore.sources.vector_records import EXPORT, NUMBER, Record, VectorFile, check_width, numbers_the_columns

WORD = Column("word", required=True)
ABSENT = {spelling for cell in MISSING for spelling in (cell, cell.upper())}
OTHER_MARK = str.maketrans(",.", ".,")


@dataclass(frozen=True)
class _Layout:
    first_line: int
    heading_line: int | None
    cells: int
    word: int
    dimensions: list[int]


def open_vector_table(grids: Sequence[Grid], source: Source, tally: Tally) -> VectorFile:
    previews = [grid.preview for grid in grids]
    counts = list(map(_usual_numbers, previews))
    usual, grid, rows = max(zip(counts, grids, previews, strict=True), key=lambda found: found[0])
    if not usual:
        raise SourceError(source, f"not a word followed by numbers. {EXPORT}", rows[0][0] if rows else None)
    require_one_sheet((other for other, count in zip(grids, counts, strict=True) if count == usual), source)
    note_unread_sheets(grid, grids, tally)
    layout = _layout([(line, trimmed(cells)) for line, cells in rows], usual, source)
    check_width(len(layout.dimensions), source)
    numbers = [(line, cell) for line, cells in rows if line >= layout.first_line for cell in cells if _is_number(cell)]
    lines, cells = pl.DataFrame(numbers, orient="row")
    mark = NumberColumn("vector", source, grid.separator, logical=False).decimal_mark(cells, lines)
    records = _records(grid.rows, layout, mark, source, tally)
    return VectorFile(source, len(layout.dimensions), None, False, "utf-8", records)


def require_numbered(headings: Sequence[str], source: Source) -> None:
    """A frequency beside the dimensions must not become one."""
    strays = [heading for heading in headings if not re.search(r"\d", heading)]
    if 0 < len(strays) < len(headings):
        raise SourceError(source, f"{first_few(strays)} is not numbered as the dimensions are. Drop that column.")


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell.strip().encode()))


def _usual_numbers(rows: Sequence[Row]) -> int:
    return mode(sum(map(_is_number, cells)) for _, cells in reversed(rows)) if rows else 0


def _is_heading(cells: list[str]) -> bool:
    named = [cell.strip() for cell in cells if cell.strip() not in ABSENT]
    is_full = len(named) >= max(len(cells) - 1, 2)
    return is_full and (not any(map(_is_number, named)) or numbers_the_columns([cell.encode() for cell in named]))


def _layout(rows: list[Row], usual: int, source: Source) -> _Layout:
    numbers = {line: sum(map(_is_number, cells)) for line, cells in rows if not _is_heading(cells)}
    full = [row for row in rows if numbers.get(row[0], 0) >= usual]
    if not full:
        raise SourceError(source, "it holds no vectors.")
    count = mode(len(cells) for _, cells in full)
    columns = list(zip(*(cells for _, cells in full if len(cells) == count), strict=True))
    texts = [at for at, column in enumerate(columns) if 2 * sum(map(_is_number, column)) <= len(column)]
    # R gives the column of row names no heading.
    above = [row for row in rows if row[0] < full[0][0] and count - len(row[1]) in (0, 1)]
    heading_line, heading = next((row for row in reversed(above) if _is_heading(row[1])), (None, []))
    heading = [""] * (count - len(heading)) + heading
    word = locate(heading, [WORD], source).get("word")
    if word is None or word >= count:
        if len(texts) != 1 or source.columns:
            require(heading, [WORD], source, heading_line)
        word = texts[0]
    numbered = not heading[0].strip() and all(cell.isdigit() for cell in columns[0]) and (word == 1 or any(heading))
    dimensions = [at for at in range(numbered, count) if at != word and at not in texts]
    require_numbered([heading[at] for at in dimensions], source)
    # A line that is mostly numbers is a damaged vector, not a title.
    first_line = heading_line + 1 if heading_line else next(line for line in numbers if 2 * numbers[line] > usual)
    return _Layout(first_line, heading_line, count, word, dimensions)


def _records(rows: Iterator[Row], layout: _Layout, mark: str, source: Source, tally: Tally) -> Iterator[Record]:
    for line, cells in rows:
        if line == layout.heading_line or not any(map(str.strip, cells)):
            continue
        if line < layout.first_line:
            tally.read += 1
            tally.skip("the line stands above the table")
            continue
        if len(cells) < layout.cells or any(map(str.strip, cells[layout.cells :])):
            advice = "Was the file cut short, or has a word an unquoted separator?"
            raise SourceError(source, f"{len(cells)} cells, where the table has {layout.cells}. {advice}", line)
        numbers = [cells[at].strip() for at in layout.dimensions]
        if FAULT in "".join(cells):
            numbers = ["nan" if cell.startswith("#N/A") else cell for cell in numbers]
            for cell in (cells[layout.word], *numbers):
                refuse_faulty(cell, source)
        if not ABSENT.isdisjoint(numbers):
            numbers = ["nan" if cell in ABSENT else cell for cell in numbers]
        text = " ".join(numbers)
        if text.count(" ") >= len(numbers):
            raise SourceError(source, f"{next(cell for cell in numbers if ' ' in cell)[:40]!r} is not a number.", line)
        # A character that could not be decoded goes on as a bad byte, to be counted as in any other vector file.
        word = cells[layout.word].strip(" ").encode().replace("\ufffd".encode(), b"\xff")
        yield line, word, (text.translate(OTHER_MARK) if mark == "," else text).encode()
