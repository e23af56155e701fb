"""A file seen as rows of text cells, before anything is known of its header."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import polars as pl

from lexstore.errors import SourceError
from lexstore.sources.source import LINE, Source

Row = tuple[int, list[str]]
"""A line number and the cells on that line."""

BATCH_ROWS = 100_000
PREVIEW_ROWS = 100
FAULT = "\0"
"""In a workbook's cell that holds no plain value, this parts what the cell shows from what is wrong with it."""


@dataclass(frozen=True)
class Grid:
    """One way to see a file as cells: a separator or a sheet."""

    preview: list[Row]
    """The first rows that are not blank."""
    rows: Iterator[Row]
    frames: Callable[[int], Iterator[pl.DataFrame]]
    """What is left of `rows`, given the table's width, as `line` and a column for each cell."""
    separator: str | None = None
    sheet: str | None = None


def filled(cells: Sequence[str]) -> list[str]:
    return [text for cell in cells if (text := cell.strip())]


def preview_of(rows: Iterable[Row]) -> list[Row]:
    return list(islice((row for row in rows if filled(row[1])), PREVIEW_ROWS))


def cell_schema(width: int) -> dict[str, type[pl.String]]:
    return dict.fromkeys(map(str, range(width)), pl.String)


def as_frames(rows: Iterator[Row], width: int, source: Source) -> Iterator[pl.DataFrame]:
    """A short row's last cells are missing. A long row is refused, since any of its cells may be the stray one."""
    while batch := list(islice(rows, BATCH_ROWS)):
        for line, cells in batch:
            if len(cells) > width and filled(cells[width:]):
                cause = f"{len(cells)} cells, where the table has {width}."
                advice = "Put quotes around a cell that holds the separator, or name the further column."
                raise SourceError(source, f"{cause} {advice}", line)
        even = [[line, *cells[:width], *[""] * (width - len(cells))] for line, cells in batch]
        yield pl.DataFrame(even, {LINE: pl.UInt32, **cell_schema(width)}, orient="row")


def refuse_faulty(cell: str, source: Source) -> None:
    if FAULT in cell:
        raise SourceError(source, cell.partition(FAULT)[2] or f"{cell!r} holds a NUL.")


def trimmed(cells: list[str]) -> list[str]:
    """Without the blank cells at its end. The row must have a filled one."""
    return cells[: max(at for at, cell in enumerate(cells) if cell.strip()) + 1]
