"""Saves a finished result. Where the store cannot take it, the result waits beside the store."""

from pathlib import Path
from threading import Lock
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexstore.errors import LexstoreError, StoreBusyError, note
from lexstore.shell import command_line
from lexstore.store.connection import open_store, writing
from lexstore.store.migrate_results import migrate_results
from lexstore.store.paths import require_writable
from lexstore.store.pending_results import ResultTables, now, pending, read_pending, remove_pending, write_pending
from lexstore.store.schema import identifier

# Threads share one DuckDB instance, so the file's lock does not keep them apart.
_SAVING = Lock()


def prepare_to_save(path: Path, continues: bool = False) -> None:
    """Before long work: refuse a read-only store, and add waiting results, of which one may be the latest version."""
    open_store(path, "read").close()
    require_writable(path)
    try:
        _add_waiting(path)
    except StoreBusyError as error:
        if continues:
            raise StoreBusyError(f"A result waits beside the store, and must be added first. {error}") from error


def save(path: Path, result: ResultTables) -> int:
    """Gives the result's number. The write lock is held for this alone."""
    try:
        _add_waiting(path)
        with _SAVING, writing(path, only_results=True) as connection:
            return _insert(connection, result)
    except LexstoreError as error:
        try:
            folder = write_pending(path, result)
        except OSError as second:
            lost = f"The result could not be kept beside the store either: {second.strerror}. The store is unchanged."
            raise type(error)(f"{error} {lost}") from error
        advice = f"The result is kept in {folder}. Add it with `{command_line('lexstore', 'recover', '--db', path)}`."
        raise type(error)(f"{error} {advice}") from error


def _add_waiting(path: Path) -> None:
    if added := recover(path).height:
        note(f"Results that waited beside the store and were added first: {added}.")


def _insert(connection: Connection, result: ResultTables) -> int:
    serial, first = identifier(result.serial), identifier(next(iter(result.tables)))
    scope, named = ("true", []) if result.name is None else ("name = ?", [result.name])
    last = f"SELECT coalesce(max({serial}), 0) FROM {first} WHERE {scope}"
    ((previous,),) = connection.execute(last, named).fetchall()
    for table, rows in result.tables.items():
        columns = connection.table(identifier(table)).columns
        if result.serial in columns:
            rows = rows.with_columns(pl.lit(previous + 1).alias(result.serial))
        else:
            connection.execute(f"DELETE FROM {identifier(table)} WHERE {scope}", named)
        if (parent := f"parent_{result.serial}") in rows.columns and previous:
            rows = rows.with_columns(pl.col(parent).fill_null(previous))
        connection.register("result_rows", rows.to_arrow())
        connection.execute(f"INSERT INTO {identifier(table)} BY NAME FROM result_rows")
    connection.execute("INSERT INTO _lexstore.saved_results VALUES (?)", [result.token])
    return previous + 1


def recover(path: Path) -> pl.DataFrame:
    """Add the results that wait beside the store, oldest first."""
    added = []
    for folder in pending(path):
        try:
            result = read_pending(folder)
        except (OSError, ValueError, pl.exceptions.PolarsError) as error:
            if (folder / "result.json").exists():  # Otherwise another process has just added it.
                note(f"The result in {folder} is damaged, and was not added ({error}). Delete that folder.")
            continue
        with _SAVING, writing(path, only_results=True) as connection:
            if not connection.execute("FROM _lexstore.saved_results WHERE token = ?", [result.token]).fetchall():
                added.append((next(iter(result.tables)), result.name, _insert(connection, result)))
                if result.format == 1:
                    migrate_results(connection, path.resolve().parent)
        remove_pending(folder)
    return pl.DataFrame(added, {"table": str, "name": str, "number": int}, orient="row")


def save_run(path: Path, runs: str, settings: dict[str, Any], tables: dict[str, pl.DataFrame]) -> int | None:
    """The run's number in the table `runs`. A store that cannot take it is no reason to withhold the results."""
    record = pl.DataFrame([{"created_at": now(), **settings}]).cast({pl.Null: pl.String})
    try:
        require_writable(path)
        return save(path, ResultTables({runs: record, **tables}, "run"))
    except LexstoreError as error:
        note(f"This run is not in the store. {error}")
        return None
