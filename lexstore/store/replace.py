"""Changes a store all at once or not at all, by working on a copy that then takes its place."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection as Connection

from lexstore.errors import LexstoreError, StoreBusyError
from lexstore.store.connection import connect, connect_exclusively, open_any_format, wrap_duckdb_errors

DRAFT_SETTINGS = {
    # DuckDB 1.x refuses the format that 2.x writes by default.
    "storage_compatibility_version": "v1.2.0",
    "memory_limit": "1GB",
    "write_buffer_row_group_count": 1,
    # Vectors hardly compress, and trying doubles the time to write them.
    "disabled_compression_methods": "alp,alprd",
}


@contextmanager
def replacing(path: Path) -> Iterator[Connection]:
    """A connection to a copy of the store, or to an empty file. Others can read the store meanwhile."""
    path = path.resolve()
    if not path.parent.is_dir():
        raise LexstoreError(f"There is no folder {path.parent}.")
    with _locked_work_folder(path) as folder:
        copy = folder / "copy.duckdb"
        before = _checkpointed_stat(path)
        if before:
            shutil.copy(path, copy)
        with wrap_duckdb_errors(), connect(copy, False, **DRAFT_SETTINGS) as draft:
            yield draft
            draft.execute("CHECKPOINT")  # closing would do it too, but would hide a full disk
        _swap(copy, path, before)


@contextmanager
def _locked_work_folder(path: Path) -> Iterator[Path]:
    """A folder beside the store that one build holds. What a killed build left there is cleared."""
    folder = path.with_name(f"{path.name}.building")
    folder.mkdir(exist_ok=True)
    lock_file = folder / "lock.duckdb"
    try:
        lock = connect_exclusively(lock_file)
    except duckdb.Error as error:
        cause = f"If none is, delete {folder}. ({error})"
        raise StoreBusyError(f"Another build of {path} seems to be running. {cause}") from error
    try:
        for leftover in folder.glob("copy.duckdb*"):
            shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
        yield folder
    finally:
        lock.close()
        shutil.rmtree(folder, ignore_errors=True)


def _wal_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def _file_stat(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, _wal_path(path).exists()


def _checkpointed_stat(path: Path) -> tuple[int, ...] | None:
    """What changes whenever the store does. The log of a writer that was killed is folded in first."""
    if not path.exists():
        return None
    open_any_format(path, "read").close()
    with wrap_duckdb_errors(), open_any_format(path, "exclusive") as connection:
        if _wal_path(path).exists():
            connection.execute("CHECKPOINT")
            _wal_path(path).unlink(missing_ok=True)  # DuckDB leaves a log that has no whole commit
    return _file_stat(path)


def _swap(copy: Path, path: Path, before: tuple[int, ...] | None) -> None:
    changed = StoreBusyError(f"{path} was changed by someone else meanwhile, so it was not replaced. Try again.")
    if _checkpointed_stat(path) != before:
        raise changed
    if before is None:
        _wal_path(path).unlink(missing_ok=True)  # a deleted store's log would be replayed into this one
        copy.replace(path)
        return
    with open_any_format(path, "read") as guard:  # keeps writers out
        if _file_stat(path) != before:
            raise changed
        if os.name == "nt":
            guard.close()  # Windows replaces no open file, which guards it just as well
        copy.replace(path)
