"""Rows made ready to show, and as CSV and JSON."""

import json
import re

import polars as pl

FORMULA_START = r"^('*[=+\-@\t\r])"
"""A spreadsheet runs a cell that starts so. Leading apostrophes count, so that the guard can be undone."""


def _plain(rows: pl.DataFrame) -> pl.DataFrame:
    """DuckDB's sums and decimal literals arrive as decimals, which JSON would quote."""
    decimals = {name: dtype for name, dtype in rows.schema.items() if isinstance(dtype, pl.Decimal)}
    return rows.cast({name: pl.Float64 if dtype.scale else pl.Int128 for name, dtype in decimals.items()})


def filled(rows: pl.DataFrame) -> pl.DataFrame:
    """Without the columns that have nothing in them."""
    return rows.select(column for column in rows if column.count() or rows.is_empty())


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def as_json(rows: pl.DataFrame) -> str:
    keyed_by_text = (
        pl.Series(column.name, [row and {str(key): row[key] for key in row} for row in column], pl.Map(str, kind.value))
        for column in rows
        if isinstance(kind := column.dtype, pl.Map) and kind.key != pl.String
    )
    return _plain(_as_text(rows.with_columns(keyed_by_text), pl.Binary)).write_json()


def _as_text(rows: pl.DataFrame, *types: type[pl.DataType]) -> pl.DataFrame:
    return rows.with_columns(
        pl.Series(column.name, [None if value is None else _json(value) for value in column.to_list()], pl.String)
        for column in rows
        if isinstance(column.dtype, types)
    )


def as_csv(rows: pl.DataFrame, raw: bool = False, header: bool = True) -> str:
    """Unless `raw`, text that a spreadsheet would run as a formula gets an apostrophe in front."""
    nested = [type(dtype) for dtype in rows.dtypes if dtype.is_nested()]
    rows = _as_text(rows, pl.Binary, pl.Duration, *nested)
    if not raw:
        text = pl.selectors.string(include_categorical=True) | pl.selectors.enum()
        rows = rows.with_columns(text.cast(pl.String).str.replace(FORMULA_START, "'$1"))
        rows = rows.rename(lambda name: re.sub(FORMULA_START, r"'\1", name))
    return rows.write_csv(include_header=header)


def attrition_lines(attrition: pl.DataFrame) -> list[str]:
    """The words that each step of an analysis lost, or nothing where it lost none."""
    (source, _, total, _), *steps = attrition.rows()
    if not steps:
        return []
    width = len(f"{max(attrition['lost']):,}")
    heading = f"Of {total:,} {source}, {attrition['left'][-1]:,} are analysed. Left out:"
    return [heading, *(f"  {lost:>{width},}  {step} ({', '.join(examples)})" for step, lost, _, examples in steps)]
