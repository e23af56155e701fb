"""Reads any table (text, workbook, Parquet or frame) as batches with explicit column types."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import polars as pl

from lexstore.errors import SourceError, first_few, note
from lexstore.sources.files import PARQUET, WORKBOOK, Stream, filled_lines, head, open_stream
from lexstore.sources.grid import BATCH_ROWS, FAULT, Grid, cell_schema, filled, refuse_faulty
from lexstore.sources.header import Column, locate, require
from lexstore.sources.header_search import Header, find_header, note_unread_sheets
from lexstore.sources.numbers import NumberColumn
from lexstore.sources.parquet import parquet_frames
from lexstore.sources.source import LINE as LINE
from lexstore.sources.source import Source, Tally

COUNTED_FIRST_ABOVE = 1_000_000
"""Under a limit above this, lines are counted before they are read, so that a refusal is quick."""
OTHER = "other:"
"""Goes before the heading of a column that was not asked for."""
PERCENT_SIGN = "%:"
"""Goes before a logical column's name, for the column that says which cells ended in a percent sign."""
_ONLY = "only:"
BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u200e\u200f\u2060\ufeff\0"
TYPESETTING = {"\xad": "", "\xa0": " "}
"""Soft hyphens and no-break spaces come along with words that are copied from a page."""


@dataclass(frozen=True)
class _Cells:
    """A batch before its cells are understood."""

    rows: pl.DataFrame
    headings: dict[str, str]
    separator: str | None = None
    is_workbook: bool = False


def clean_text(cell: pl.Expr) -> pl.Expr:
    """One spelling for what looks the same, and null for a blank."""
    text = cell.cast(pl.String).str.normalize("NFC").str.strip_chars(BLANKS)
    return pl.when(text != "").then(text)


def read_table(
    source: Source, columns: Sequence[Column], tally: Tally, others: bool = False, most_rows: int | None = None
) -> Iterator[pl.DataFrame]:
    """Batches of `line` and those of the columns that the table has; with `others`, its other columns too."""
    filters = [Column(_ONLY + heading, required=True, headings=(heading,)) for heading in source.only]
    parsers: dict[str, NumberColumn] = {}
    seen: dict[str, dict[str, None]] = {heading: {} for heading in source.only}
    passed = 0
    for batch in _batches(source, [*columns, *filters], tally, others, most_rows):
        rows = batch.rows
        _require_within(tally.read, most_rows, source)
        for heading, allowed in source.only.items():
            values = allowed if isinstance(allowed, list) else [allowed]
            rows = rows.with_columns(_sound(rows[_ONLY + heading], source, batch, tolerated="^.+"))
            seen[heading] |= dict.fromkeys(rows[_ONLY + heading].unique(maintain_order=True).head(9))
            reason = f"{batch.headings[_ONLY + heading]} is not {' or '.join(map(str, values))}"
            rows = tally.keep(rows, _is_one_of(pl.col(_ONLY + heading), values), reason).drop(_ONLY + heading)
        passed += rows.height
        for column in (column for column in columns if column.name in rows.columns):
            heading, cells = batch.headings[column.name], rows[column.name]
            if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Duration):
                raise SourceError(source, f"the column {heading!r} holds {cells.dtype}, not text or numbers.")
            if column.number:
                cells = _sound(cells, source, batch, tolerated="^#N/A")
                parser = parsers.setdefault(column.name, NumberColumn(heading, source, batch.separator, column.logical))
                rows = rows.with_columns(parser.parse(cells, rows[LINE]))
                if column.logical:
                    rows = rows.with_columns(cells.cast(pl.String).str.contains("%").alias(PERCENT_SIGN + column.name))
            else:
                rows = rows.with_columns(_text(_sound(cells, source, batch), rows[LINE], source, batch.separator))
        for cells in (cells for cells in rows if cells.name.startswith(OTHER) and batch.separator):
            for line in rows[LINE].filter(cells.str.contains("\ufffd", literal=True)).head(1):
                raise SourceError(source, _undecodable(source), line)
        yield rows.with_columns(_sound(cells, source, batch, "^") for cells in rows if cells.name.startswith(OTHER))
    if any(seen.values()) and not passed:
        present = "; ".join(f"{heading} has {first_few(values)}" for heading, values in seen.items())
        raise SourceError(source, f"no row has the values that `only` asks for. {present}.")


def _require_within(rows: int, most_rows: int | None, source: Source) -> None:
    if most_rows is not None and rows > most_rows:
        raise SourceError(source, f"it has more than the limit of {most_rows:,} rows.")


def _sound(cells: pl.Series, source: Source, batch: _Cells, tolerated: str | None = None) -> pl.Series:
    """Refuses a workbook's faulty cell. One that shows what `tolerated` matches stands for what it shows."""
    if not batch.is_workbook:
        return cells
    shown = cells.str.split(FAULT).list.first()
    for cell in (cells.filter(~shown.str.contains(tolerated)) if tolerated else cells).drop_nulls():
        refuse_faulty(cell, source)
    return shown


def _text(cells: pl.Series, lines: pl.Series, source: Source, separator: str | None) -> pl.Series:
    text = cells.cast(pl.String)
    if not text.str.contains(r"[^ -~]|^ | $|^$").any():  # Plain ASCII is clean as it is.
        return text
    text = pl.select(clean_text(pl.lit(text))).to_series().alias(cells.name)
    if cells.name.endswith("word") and source.in_manifest:
        text = text.str.replace_many(TYPESETTING)
    faults = {"\ufffd": _undecodable(source)}
    if separator and cells.name.endswith("word"):
        faults["\n"] = 'a quote opens a word that runs over several lines. Write a " as """".'
    for mark, cause in faults.items():
        for line in lines.filter(text.str.contains(mark, literal=True)).head(1):
            raise SourceError(source, cause, line)
    return text


def _undecodable(source: Source) -> str:
    advice = f"Retype it, or if the whole file is not UTF-8, give {source.setting('encoding', 'NAME')}."
    return f"a character cannot be decoded. {advice}"


def read_whole(source: Source, columns: Sequence[Column], most_rows: int, others: bool = False) -> pl.DataFrame:
    """As `read_table`, for a table that must fit in memory."""
    tally = Tally()
    rows = pl.concat(read_table(source, columns, tally, others, most_rows))
    for remark in (*tally.notes, *(f"rows left out, {reason}" for reason in tally.reasons())):
        note(f"{source}: {remark}.")
    return rows


def require_filled(rows: pl.DataFrame, columns: Sequence[Column], source: Source) -> None:
    if rows.is_empty():
        raise SourceError(source, "it has no rows.")
    for column in columns:
        for line in rows.filter(pl.col(column.name).is_null())[LINE].head(1):
            raise SourceError(source, f"{column.name} is NULL, NaN or blank.", line)


def refuse_where(rows: pl.DataFrame, wrong: pl.Expr, column: str, source: Source, cause: str) -> None:
    """Names the first wrong row's line. VALUE in `cause` stands for its number in `column`."""
    for line, value in rows.filter(wrong).select(LINE, column).head(1).iter_rows():
        raise SourceError(source, cause.replace("VALUE", f"{value:g}"), line)


def _is_one_of(cell: pl.Expr, values: list[Any]) -> pl.Expr:
    text = clean_text(cell).str.to_lowercase()
    numbers = pl.Series([float(value) for value in values if not isinstance(value, str)], dtype=pl.Float64)
    as_number = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return text.is_in([str(value).lower() for value in values]) | as_number.is_in(numbers.implode())


def read_grids(stream: Stream, source: Source, tally: Tally) -> list[Grid]:
    # Each reader is slow to import.
    if head(stream).startswith(WORKBOOK):
        from lexstore.sources.workbook import workbook_grids

        return workbook_grids(stream, source)
    from lexstore.sources.delimited import delimited_grids

    return delimited_grids(stream, source, tally)


def _batches(
    source: Source, columns: Sequence[Column], tally: Tally, others: bool, most_rows: int | None
) -> Iterator[_Cells]:
    if isinstance(source.data, pl.DataFrame):
        yield from _from_frames(iter([source.data]), source, columns, tally, others)
        return
    with open_stream(source, tally) as stream:
        if head(stream).startswith(PARQUET):
            height, frames = parquet_frames(stream, source, BATCH_ROWS)
            _require_within(height, most_rows, source)
            yield from _from_frames(frames, source, columns, tally, others)
            return
        has_plain_lines = b"\0" not in head(stream)
        grids = read_grids(stream, source, tally)
        header = find_header(grids, columns, source)
        if most_rows and most_rows > COUNTED_FIRST_ABOVE and has_plain_lines:
            _require_within(filled_lines(source, most_rows + header.line) - header.line, most_rows, source)
        note_unread_sheets(header.grid, grids, tally)
        _account_for_titles(header, source, tally)
        yield from _from_grid(header, tally, others)


def _account_for_titles(header: Header, source: Source, tally: Tally) -> None:
    tally.titles = [line for line, _ in header.above]
    is_plain = header.is_set_apart and all(len(filled(cells)) == 1 for _, cells in header.above)
    if tally.titles and (source.in_manifest or not is_plain):
        first = filled(header.above[0][1])[0].partition(FAULT)[0]
        tally.notes.append(f"title lines above the header: {len(tally.titles)}, from {first[:40]!r}")


def _with_others(positions: dict[str, int], headings: Sequence[str]) -> dict[str, int]:
    named = dict(positions)
    for at, heading in enumerate(headings):
        if at not in positions.values():
            name = OTHER + (heading.strip() or f"column {at + 1}")
            named[f"{name} {at + 1}" if name in named else name] = at
    return named


def _unread(positions: dict[str, int], headings: Sequence[str]) -> list[str]:
    return filled([heading for at, heading in enumerate(headings) if at not in positions.values()])


def _from_frames(
    frames: Iterator[pl.DataFrame], source: Source, columns: Sequence[Column], tally: Tally, others: bool
) -> Iterator[_Cells]:
    for frame in frames:
        require(frame.columns, columns, source, None)
        positions = locate(frame.columns, columns, source)
        positions = _with_others(positions, frame.columns) if others else positions
        tally.unread_columns = _unread(positions, frame.columns)
        rows = pl.DataFrame({name: frame.to_series(at) for name, at in positions.items()})
        rows = rows.with_row_index(LINE, tally.read + 1)
        tally.read += rows.height
        yield _Cells(rows, {name: frame.columns[at] for name, at in positions.items()})


def _from_grid(header: Header, tally: Tally, others: bool) -> Iterator[_Cells]:
    grid, width = header.grid, len(header.cells)
    positions = _with_others(header.positions, header.cells) if others else header.positions
    headings = {name: header.cells[at].strip() for name, at in positions.items()}
    tally.unread_columns = _unread(positions, header.cells)
    if header.line:
        next(line for line, _ in grid.rows if line >= header.line)
    cells = [pl.col(name) for name in cell_schema(width)]
    is_filled = pl.any_horizontal(cell.str.contains(r"\S") for cell in cells)
    is_header = pl.all_horizontal(cell == heading for cell, heading in zip(cells, header.cells, strict=True))
    no_rows = pl.DataFrame(schema={LINE: pl.UInt32, **cell_schema(width)})  # It shows the columns of an empty table.
    for frame in chain(grid.frames(width), [no_rows]):
        rows = frame.filter(is_filled)
        tally.read += rows.height
        if width > 1:
            rows = tally.keep(rows, ~is_header, "the header again")
        rows = rows.select(LINE, *(cells[at].alias(name) for name, at in positions.items()))
        yield _Cells(rows, headings, grid.separator, grid.sheet is not None)
