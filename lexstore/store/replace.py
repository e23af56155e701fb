"""Changes a store all at once or not at all, by working on a copy that then takes its place."""

import errno
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import duckdb
from duckdb import DuckDBPyConnection as Connection

from lexstore.errors import StoreBusyError
from lexstore.store.connection import connect, connect_exclusively, open_any_format, wrap_duckdb_errors
from lexstore.store.memo import Memo, file_version, remember
from lexstore.store.paths import require_writable, wal_path, work_folder
from lexstore.store.schema import literal

HALF_WRITTEN = re.compile(r"not a valid DuckDB database file|Could not read enough bytes")
DRAFT_SETTINGS = {
    # DuckDB 1.x refuses the format that 2.x writes by default.
    "storage_compatibility_version": "v1.2.0",
    "memory_limit": "1GB",
    "write_buffer_row_group_count": 1,
}


@contextmanager
def replacing(path: Path, memo: Memo | None = None, rewrite: bool = False) -> Iterator[Connection]:
    """A connection to a copy of the store, or to an empty file. Others can read the store meanwhile.

    What the caller has put in `memo` by the end is remembered of the new file. With `rewrite`, that file has
    no trace of deleted values.
    """
    require_writable(path)
    path = path.resolve()
    with wrap_duckdb_errors(), _locked_work_folder(path) as folder:
        copy = folder / f"copy-{uuid4().hex}.duckdb"
        before = _checkpointed_stat(path)
        if before:
            with wrap_duckdb_errors(f"{path} is unchanged, as no working copy of it could be made"):
                shutil.copy(path, copy)
        with connect(copy, False, **DRAFT_SETTINGS) as draft:
            yield draft
            draft.execute("CHECKPOINT")  # closing would do it too, but would hide a full disk
        if rewrite:
            copy = _rewritten(copy)
        written = file_stat(copy)
        _swap(copy, path, before)
        version = file_version(path)
        if memo and file_stat(path) == written:  # Nobody has edited it since.
            remember(path, version, memo)


def _rewritten(copy: Path) -> Path:
    """DuckDB leaves old values in a file's unused blocks, so only a new file is free of them."""
    fresh = copy.with_name("copy.duckdb")
    try:
        with connect(fresh, False, **DRAFT_SETTINGS) as connection:
            connection.execute(f"ATTACH {literal(str(copy))} AS earlier (READ_ONLY)")
            connection.execute('COPY FROM DATABASE earlier TO "copy"; CHECKPOINT')
    except duckdb.InterruptException:
        raise
    except duckdb.Error:
        return copy  # DuckDB cannot copy some tables, such as one with a foreign key to itself. Nothing may be lost.
    shutil.copymode(copy, fresh)
    return fresh


@contextmanager
def _locked_work_folder(path: Path) -> Iterator[Path]:
    """A folder beside the store that one build holds. What a killed build left there is cleared."""
    folder = work_folder(path)
    folder.mkdir(exist_ok=True)
    try:
        lock = _take_lock(folder / "lock.duckdb")
    except duckdb.Error as error:
        if os.strerror(errno.ENOSPC) in str(error) or os.strerror(errno.EFBIG) in str(error):
            shutil.rmtree(folder, ignore_errors=True)
            raise
        cause = f"If none is, delete {folder}. ({error})"
        raise StoreBusyError(f"Another build of {path} seems to be running. {cause}") from error
    try:
        _remove_copies(folder)
        yield folder
    finally:
        # Once the lock is free the folder may be another build's, so only an empty one is removed.
        _remove_copies(folder)
        lock.close()
        with suppress(OSError):
            (folder / "lock.duckdb").unlink()
            folder.rmdir()


def _take_lock(file: Path) -> Connection:
    try:
        return connect_exclusively(file)
    except duckdb.IOException as error:
        if not HALF_WRITTEN.search(str(error)):
            raise
    # A build that was killed while it made the file holds no lock, and must not block the next.
    file.unlink(missing_ok=True)
    return connect_exclusively(file)


def _remove_copies(folder: Path) -> None:
    for copy in folder.glob("copy*"):
        shutil.rmtree(copy) if copy.is_dir() else copy.unlink()


def file_stat(path: Path) -> tuple[int, ...]:
    status = path.stat()
    log_size = wal_path(path).stat().st_size if wal_path(path).exists() else -1
    return status.st_ino, status.st_size, status.st_mtime_ns, log_size


def _checkpointed_stat(path: Path) -> tuple[int, ...] | None:
    """What changes whenever the store does. The log of a writer that was killed is folded in first."""
    if not path.exists():
        return None
    open_any_format(path, "read").close()
    with wrap_duckdb_errors(), open_any_format(path, "exclusive") as connection:
        if wal_path(path).exists():
            connection.execute("CHECKPOINT")
            wal_path(path).unlink(missing_ok=True)  # DuckDB leaves a log that has no whole commit
    return file_stat(path)


def _swap(copy: Path, path: Path, before: tuple[int, ...] | None) -> None:
    changed = StoreBusyError(f"{path} was changed by someone else meanwhile, so it was not replaced. Try again.")
    if _checkpointed_stat(path) != before:
        raise changed
    if before is None:
        wal_path(path).unlink(missing_ok=True)  # a deleted store's log would be replayed into this one
        copy.replace(path)
        return
    with open_any_format(path, "read") as guard:  # keeps writers out
        if file_stat(path) != before:
            raise changed
        if os.name == "nt":
            guard.close()  # Windows replaces no open file, which guards it just as well
        copy.replace(path)
