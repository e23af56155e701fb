"""Reads any table (text, workbook, Parquet or frame) as batches with explicit column types."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from lexstore.errors import SourceError, first_few, note
from lexstore.sources.delimited import delimited_grids
from lexstore.sources.files import PARQUET, WORKBOOK, Stream, head, open_stream
from lexstore.sources.header import Column, Grid, Header, find_header, locate, note_unread_sheets, require
from lexstore.sources.numbers import NumberColumn
from lexstore.sources.parquet import parquet_frames
from lexstore.sources.source import Source, Tally
from lexstore.sources.workbook import workbook_grids

BATCH_ROWS = 100_000
LINE = "line"
OTHER = "other:"
"""Goes before the heading of a column that was not asked for."""
PERCENT_SIGN = "%:"
"""Goes before a number column's name, for the column that says which cells ended in a percent sign."""
_ONLY = "only:"
BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b"


@dataclass(frozen=True)
class _Cells:
    """A batch before its cells are understood."""

    rows: pl.DataFrame
    headings: dict[str, str]
    separator: str | None = None


def clean_text(cell: pl.Expr) -> pl.Expr:
    """One spelling for what looks the same, and null for a blank."""
    text = cell.cast(pl.String).str.normalize("NFC").str.strip_chars(BLANKS)
    return pl.when(text != "").then(text)


def read_table(source: Source, columns: Sequence[Column], tally: Tally, others: bool = False) -> Iterator[pl.DataFrame]:
    """Batches of `line` and those of the columns that the table has; with `others`, its other columns too."""
    filters = [Column(_ONLY + heading, required=True, headings=(heading,)) for heading in source.only]
    parsers: dict[str, NumberColumn] = {}
    seen: dict[str, dict[str, None]] = {heading: {} for heading in source.only}
    passed = 0
    for batch in _batches(source, [*columns, *filters], tally, others):
        rows = batch.rows
        tally.read += rows.height
        for heading, allowed in source.only.items():
            values = allowed if isinstance(allowed, list) else [allowed]
            seen[heading] |= dict.fromkeys(batch.rows[_ONLY + heading].unique(maintain_order=True).head(9))
            reason = f"{heading} is not {' or '.join(map(str, values))}"
            rows = tally.keep(rows, _is_one_of(pl.col(_ONLY + heading), values), reason).drop(_ONLY + heading)
        passed += rows.height
        for column in (column for column in columns if column.name in rows.columns):
            heading, cells = batch.headings[column.name], rows[column.name]
            if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Duration):
                raise SourceError(source, f"the column {heading!r} holds {cells.dtype}, not text or numbers.")
            if column.number:
                parser = parsers.setdefault(column.name, NumberColumn(heading, source, batch.separator, column.logical))
                signed = cells.cast(pl.String).str.contains("%").alias(PERCENT_SIGN + column.name)
                rows = rows.with_columns(parser.parse(cells, rows[LINE]).alias(column.name), signed)
            else:
                rows = rows.with_columns(_text(rows, column.name, source, batch.separator))
        yield rows
    if tally.read and not passed:
        present = "; ".join(f"{heading} has {first_few(values)}" for heading, values in seen.items())
        raise SourceError(source, f"no row has the values that `only` asks for. {present}.")


def _text(rows: pl.DataFrame, name: str, source: Source, separator: str | None) -> pl.Series:
    text = rows.select(clean_text(pl.col(name))).to_series().alias(name)
    faults = {"\ufffd": f"a character cannot be decoded. Save as UTF-8, or give {source.setting('encoding', 'NAME')}."}
    if separator and name.endswith("word"):
        faults["\n"] = 'a quote opens a word that runs over several lines. Write a " as """".'
    for mark, cause in faults.items():
        for line in rows[LINE].filter(text.str.contains(mark, literal=True)).head(1):
            raise SourceError(source, cause, line)
    return text


def read_whole(source: Source, columns: Sequence[Column], most_rows: int, others: bool = False) -> pl.DataFrame:
    """As `read_table`, for a table that must fit in memory."""
    batches, tally = [], Tally()
    for batch in read_table(source, columns, tally, others):
        if tally.read > most_rows:
            raise SourceError(source, f"it has more than the limit of {most_rows:,} rows.")
        batches.append(batch)
    for remark in tally.notes:
        note(f"{source}: {remark}.")
    return pl.concat(batches)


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
    is_workbook = head(stream).startswith(WORKBOOK)
    return workbook_grids(stream, source) if is_workbook else delimited_grids(stream, source, tally)


def _batches(source: Source, columns: Sequence[Column], tally: Tally, others: bool) -> Iterator[_Cells]:
    if isinstance(source.data, pl.DataFrame):
        yield from _from_frames(iter([source.data]), source, columns, others)
        return
    with open_stream(source, tally) as stream:
        if head(stream).startswith(PARQUET):
            yield from _from_frames(parquet_frames(stream, source, BATCH_ROWS), source, columns, others)
            return
        grids = read_grids(stream, source, tally)
        header = find_header(grids, columns, source)
        note_unread_sheets(header.grid, grids, tally)
        yield from _from_grid(header, source, others)


def _with_others(positions: dict[str, int], headings: Sequence[str]) -> dict[str, int]:
    named = dict(positions)
    for at, heading in enumerate(headings):
        if at not in positions.values():
            name = OTHER + (heading.strip() or f"column {at + 1}")
            named[f"{name} {at + 1}" if name in named else name] = at
    return named


def _from_frames(
    frames: Iterator[pl.DataFrame], source: Source, columns: Sequence[Column], others: bool
) -> Iterator[_Cells]:
    first_row = 1
    for frame in frames:
        require(frame.columns, columns, source, None)
        positions = locate(frame.columns, columns, source)
        positions = _with_others(positions, frame.columns) if others else positions
        rows = pl.DataFrame({name: frame.to_series(at) for name, at in positions.items()})
        headings = {name: frame.columns[at] for name, at in positions.items()}
        yield _Cells(rows.with_row_index(LINE, first_row), headings)
        first_row += frame.height


def _from_grid(header: Header, source: Source, others: bool) -> Iterator[_Cells]:
    positions = _with_others(header.positions, header.cells) if others else header.positions
    headings = {name: header.cells[at].strip() for name, at in positions.items()}
    schema = {LINE: pl.UInt32} | dict.fromkeys(positions, pl.String)
    wanted, width = list(positions.values()), len(header.cells)
    repeated_header = header.cells if width > 1 else None
    rows: list[list[Any]] = []

    def batch() -> _Cells:
        return _Cells(pl.DataFrame(rows, schema, orient="row"), headings, header.grid.separator)

    for line, cells in header.grid.rows:
        if line <= header.line or cells == repeated_header or not "".join(cells).strip():
            continue
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                cause = f"{len(cells)} cells, where the table has {width}. Put quotes around a cell that holds"
                raise SourceError(source, f"{cause} the separator.", line)
            cells += [""] * (width - len(cells))
        rows.append([line, *(cells[at] for at in wanted)])
        if len(rows) == BATCH_ROWS:
            yield batch()
            rows = []
    yield batch()
