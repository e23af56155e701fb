"""Finds which grid holds the table, and which of its lines is the header. A line that may be data is never a title."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from statistics import multimode

from lexstore.errors import SourceError, first_few, option
from lexstore.sources.bare_lists import require_only_words
from lexstore.sources.grid import FAULT, Grid, Row, filled, trimmed
from lexstore.sources.header import Column, by_heading, locate, needed, require
from lexstore.sources.source import Source, Tally

NUMBER = re.compile(r"[-+]?\d[\d.,]*(e[-+]?\d+)?", re.IGNORECASE)
TITLE_MARK = re.compile(r"\s\S|^#.|[:=：]")
MOST_TITLES_OVER_A_LIST = 3


@dataclass(frozen=True)
class Header:
    grid: Grid
    line: int
    """Zero where the table has none."""
    cells: list[str]
    positions: dict[str, int]

    @property
    def above(self) -> list[Row]:
        return [row for row in self.grid.preview if row[0] < self.line]

    @property
    def is_set_apart(self) -> bool:
        """Whether a blank line parts it from what stands above."""
        return all(line + "".join(cells).count("\n") + 1 < self.line for line, cells in self.above)


def find_header(grids: Sequence[Grid], columns: Sequence[Column], source: Source) -> Header:
    grids = [grid for grid in grids if grid.preview]
    if not grids:
        raise SourceError(source, "the file is empty.")
    if any(isinstance(at, int) for at in source.columns.values()):
        return _numbered(grids, columns, source)

    wanted = {column.name for column in needed(columns, source) if not column.number_given}
    rows = [
        Header(grid, line, cells := _over_row_names(grid.preview, at), by_heading(cells, columns, source))
        for grid in grids
        for at, (line, _) in enumerate(grid.preview)
    ]
    # Spaces also stand between the words of a title or a phrase, so one match under them is no evidence.
    named = [row for row in rows if len(row.positions) > (row.grid.separator == " ") and not _is_data(row, source)]
    headers = [row for row in named if not _data_above(row)]
    complete = [row for row in headers if wanted <= row.positions.keys()]
    if not complete:
        for row in named:
            if len(row.positions) > 1 and wanted <= row.positions.keys():
                cause = f"this may be data, but the header is on line {row.line}."
                raise SourceError(
                    source, f"{cause} Move the header up, or delete the lines above it.", _data_above(row)
                )
        if len(wanted) == 1 and not source.columns and not headers and _is_list(grids):
            if source.kind in ("lexicon", "segmentations"):
                require_only_words(grids[0], source)
            return Header(grids[0], 0, list(wanted), dict.fromkeys(wanted, 0))
    best = max(complete or headers or [_likeliest(grids, columns, source)], key=_evidence)
    require(best.cells, columns, source, best.line)
    require_one_sheet((row.grid for row in complete if len(row.positions) == len(best.positions)), source)
    return Header(best.grid, best.line, best.cells, locate(best.cells, columns, source))


def _evidence(header: Header) -> tuple[int, int]:
    return len(header.positions), len(filled(header.cells))


def _is_data(row: Header, source: Source) -> bool:
    """`word,20` is the count of the word `word`."""
    others = filled([cell for at, cell in enumerate(row.cells) if at not in row.positions.values()])
    return len(row.positions) == 1 and not source.columns and bool(others) and all(map(NUMBER.fullmatch, others))


def _data_above(header: Header) -> int | None:
    """The first line above the header that could be a row of the table."""
    above, width = header.above, len(filled(header.cells))
    for line, cells in above:
        first, *rest = filled(cells)
        is_phrase, is_narrow = bool(TITLE_MARK.search(first)), 1 + len(rest) < width
        is_caption = is_phrase and not first[0].islower()
        if len(header.positions) > 1:
            is_title = is_caption or header.is_set_apart or (is_narrow and (is_phrase or len(above) == 1))
        elif width > 1:
            is_title = is_narrow + is_caption + header.is_set_apart > 1
        else:
            is_title = is_caption and len(above) <= MOST_TITLES_OVER_A_LIST
        if not is_title:
            return line
    return None


def _likeliest(grids: Sequence[Grid], columns: Sequence[Column], source: Source) -> Header:
    """Where no heading is known, the row whose cells a refusal should list. One that may be data is refused here."""
    grid = _most_divided(grids, with_spaces=_has_spaced_numbers(grids) or len(needed(columns, source)) > 1)
    (line, cells), *below = dropwhile(lambda row: len(trimmed(row[1])) < _usual_width(grid), grid.preview)
    wanted = [column.name for column in needed(columns, source)]
    remedy = f"put a line with the heading{'s' * (len(wanted) > 1)} {', '.join(wanted)} first"
    if numbers := _numbers(cells):
        remedy = "put a line of headings first"
        if source.in_manifest:
            remedy += f", or number the columns, as in columns = {{ {_numbering(cells, numbers, columns)} }}"
        raise SourceError(source, f"the table has {len(trimmed(cells))} columns and no header: {remedy}.", line)
    if source.columns or any(_numbers(row) for _, row in below):
        return Header(grid, line, cells, {})
    naming = f"name the column with {option('column')}" if source.kind == "ideas" else f"rename one {wanted[0]}"
    if source.in_manifest:
        naming = f'name the column with columns = {{ {wanted[0]} = "..." }}'
    if_header = f"If this line is the header ({first_few(filled(cells), 300)}), {naming}."
    raise SourceError(source, f"no column {wanted[0]!r}. If the file has no header, {remedy}. {if_header}", line)


def _numbers(cells: Sequence[str]) -> list[int]:
    return [at for at, cell in enumerate(cells) if NUMBER.fullmatch(cell.strip())]


def _numbering(cells: Sequence[str], numbers: Sequence[int], columns: Sequence[Column]) -> str:
    """`word = 1, frequency = 2` for the row `the,50`."""
    texts = [at for at in range(len(cells)) if at not in numbers]
    nameable = [column for column in columns if column.name.isidentifier()]
    places = dict(zip((column.name for column in nameable if not column.number), texts, strict=False))
    places |= zip((column.name for column in nameable if column.number), numbers, strict=False)
    return ", ".join(f"{name} = {at + 1}" for name, at in places.items())


def _numbered(grids: Sequence[Grid], columns: Sequence[Column], source: Source) -> Header:
    last = max(at for at in source.columns.values() if isinstance(at, int))
    grid = _most_divided(grids, with_spaces=last > 1 or _has_spaced_numbers(grids))
    if last == 1 and _usual_width(grid) == 1:
        grid = grids[0]
    require_one_sheet((other for other in grids if other.sheet and _usual_width(other) >= last), source)
    widths = [len(trimmed(cells)) for _, cells in grid.preview]
    last = max(last, *(column.number_given or 0 for column in columns))
    # A word may hold any separator but a tab, and would then shift the cells after it.
    width = max(widths) if grid.separator in (None, "\t") else min(max(widths), max(last, min(multimode(widths))))
    cells = [f"column {at + 1}" for at in range(width)]
    require(cells, columns, source, None)
    line, first = grid.preview[0]
    has_header = len(by_heading(first, columns, Source(source.data))) > 1
    return Header(grid, line if has_header else 0, cells, locate(cells, columns, source))


def _usual_width(grid: Grid) -> int:
    return max(multimode(len(trimmed(cells)) for _, cells in grid.preview))


def _most_divided(grids: Sequence[Grid], with_spaces: bool) -> Grid:
    """The grid in which most rows have several cells. Spaces count for half, since they also stand in phrases."""

    def divided(grid: Grid) -> float:
        weight = 0.5 * with_spaces if grid.separator == " " else 1
        return weight * sum(len(cells) > 1 for _, cells in grid.preview)

    return max(grids, key=divided)


def _has_spaced_numbers(grids: Sequence[Grid]) -> bool:
    """Whether most lines are like `the 900`."""
    rows = next((grid.preview for grid in grids if grid.separator == " "), [])
    counted = [cells for _, cells in rows if len(filled(cells)) > 1 and any(map(NUMBER.fullmatch, cells))]
    return 2 * sum(not cells[0].endswith(".") for cells in counted) > len(rows)  # `1. water` is an item of a list.


def _is_list(grids: Sequence[Grid]) -> bool:
    def is_divided(grid: Grid) -> bool:
        return 2 * sum(len(trimmed(cells)) > 1 for _, cells in grid.preview) > len(grid.preview)

    return not _has_spaced_numbers(grids) and not any(is_divided(grid) for grid in grids if grid.separator != " ")


def _over_row_names(rows: Sequence[Row], at: int) -> list[str]:
    """R's write.table numbers the rows, and gives that column no heading."""
    cells, below = [cell.partition(FAULT)[0] for cell in rows[at][1]], rows[at + 1 :]
    numbered = below and all(len(row) == len(cells) + 1 and row[0].isdigit() and row[-1] for _, row in below)
    return ["", *cells] if numbered else cells


def require_one_sheet(equally_good: Iterable[Grid], source: Source) -> None:
    sheets = dict.fromkeys(grid.sheet for grid in equally_good)
    if len(sheets) > 1 and source.kind != "ideas":
        cause = f"the sheets {first_few(sheets)} all have these columns."
        advice = 'Name one with sheet = "...".' if source.in_manifest else "Save the one to read as a file of its own."
        raise SourceError(source, f"{cause} {advice}")


def note_unread_sheets(read: Grid, grids: Sequence[Grid], tally: Tally) -> None:
    unread = first_few(repr(grid.sheet) for grid in grids if grid is not read and grid.preview)
    if read.sheet is not None and unread:
        tally.notes.append(f"read the sheet {read.sheet!r}, and not {unread}")
