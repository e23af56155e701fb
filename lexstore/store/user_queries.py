"""Runs the user's own SQL."""

import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import date
from pathlib import Path
from typing import Any

import polars as pl
from duckdb import DuckDBPyRelation as Relation

from lexstore.errors import LexstoreError, option
from lexstore.store.connection import Connection, reading, writing
from lexstore.store.freshness import warn_if_stale
from lexstore.store.queries import named_query
from lexstore.store.schema import identifier

NOT_IN_POLARS = re.compile(r"\b(INTERVAL|UNION|BIT|BIGNUM|UHUGEINT|VARIANT|GEOMETRY|TIME WITH)\b")


def run_query(path: Path, sql: str, parameters: Sequence[Any] | Mapping[str, Any] | None, write: bool) -> pl.DataFrame:
    if not sql.strip():
        raise LexstoreError("The query is empty.")
    try:
        with (writing if write else reading)(path) as connection:
            if _reads_stored_fits(connection, sql):
                warn_if_stale(connection)
            if "udf_" in sql.lower():
                from lexstore.store.registration import register

                register(connection)
            return _interruptibly(connection, lambda: _frame(connection.sql(sql, params=parameters)))
    except LexstoreError as error:
        if "read-only mode" not in str(error):
            raise
        raise LexstoreError(f"The store is opened read-only. To change it, add {option('write', True)}.") from error


def _reads_stored_fits(connection: Connection, sql: str) -> bool:
    """Directly, or through any chain of views and macros."""
    unvisited = named_query(connection, "relation_definitions").rows()
    texts = [sql]
    for text in texts:
        if re.search(r"\b(stored_\w+|densities)\b", text, re.IGNORECASE):
            return True
        named = [row for row in unvisited if re.search(rf"(?<!\w){re.escape(row[0])}(?!\w)", text, re.IGNORECASE)]
        texts += [definition for _, definition in named]
        unvisited = [row for row in unvisited if row not in named]
    return False


def _interruptibly(connection: Connection, query: Callable[[], pl.DataFrame]) -> pl.DataFrame:
    """DuckDB looks for Ctrl-C only between tasks, and one task of a query can take hours."""
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(query)
        try:
            while not running.done():
                wait([running], 0.1)  # Windows delivers no Ctrl-C to a wait without an end.
        finally:
            while not running.done():
                connection.interrupt()
                wait([running], 0.1)
        return running.result()


def _frame(rows: Relation | None) -> pl.DataFrame:
    """Columns of types that Polars lacks come as text."""
    if rows is None:
        return pl.DataFrame()
    casts = ["::VARCHAR" if NOT_IN_POLARS.search(str(kind)) else "" for kind in rows.types]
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
