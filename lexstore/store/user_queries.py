"""Runs the user's own SQL."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import polars as pl
from duckdb import DuckDBPyRelation as Relation

from lexstore.errors import LexstoreError, option
from lexstore.store.connection import reading, writing
from lexstore.store.freshness import warn_if_stale
from lexstore.store.schema import identifier

USES_PREDICTIONS = re.compile(
    r"predictions|measures|shift|stored_|diagnostics|correlations|_matrix|\b(cam|caoss)\s*\(", re.I
)
NOT_IN_POLARS = re.compile(r"\b(INTERVAL|UNION|BIT|BIGNUM|UHUGEINT|VARIANT|GEOMETRY|TIME WITH)\b")


def run_query(path: Path, sql: str, parameters: Sequence[Any] | Mapping[str, Any] | None, write: bool) -> pl.DataFrame:
    if not sql.strip():
        raise LexstoreError("The query is empty.")
    try:
        with (writing if write else reading)(path) as connection:
            if USES_PREDICTIONS.search(sql):
                warn_if_stale(connection)
            if "udf_" in sql.lower():
                from lexstore.store.registration import register

                register(connection)
            rows = connection.sql(sql, params=parameters)
            return pl.DataFrame() if rows is None else _frame(rows)
    except LexstoreError as error:
        if "read-only mode" not in str(error):
            raise
        raise LexstoreError(f"The store is opened read-only. To change it, add {option('write', True)}.") from error


def _frame(rows: Relation) -> pl.DataFrame:
    """Columns of types that Polars lacks come as text."""
    casts = ["::VARCHAR" * bool(NOT_IN_POLARS.search(str(kind))) for kind in rows.types]
    if any(casts):
        named = enumerate(zip(casts, rows.columns, strict=True), 1)
        rows = rows.select(", ".join(f"#{at}{cast} AS {identifier(name)}" for at, (cast, name) in named))
    frame = rows.pl()
    for column in frame:
        if not _is_in_calendar(column):
            raise LexstoreError(f"{column.name!r} has a date outside the years 1 to 9999. Cast it with ::VARCHAR.")
    return frame


def _is_in_calendar(column: pl.Series) -> bool:
    """DuckDB has dates such as 'infinity', on which Polars panics."""
    match column.dtype:
        case pl.Struct():
            return all(map(_is_in_calendar, column.struct.unnest()))
        case pl.Map():
            return _is_in_calendar(column.map.entries())
        case pl.List() | pl.Array():
            return "Date" not in repr(column.dtype) or _is_in_calendar(column.explode())
        case pl.Datetime(time_zone=str()):
            return _is_in_calendar(column.dt.epoch("us").cast(pl.Datetime("us")))
        case pl.Date() | pl.Datetime():
            return column.cast(pl.Date).is_between(date.min, date.max).all()
    return True
