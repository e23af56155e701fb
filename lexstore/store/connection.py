"""Short-lived connections to a store. Any open connection blocks other writers, so none is kept."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb
from duckdb import DuckDBPyConnection as Connection

from lexstore.errors import LexstoreError, StoreBusyError, option
from lexstore.store.memo import file_version, recall, remember
from lexstore.store.metadata import FORMAT_VERSION, read_settings
from lexstore.store.paths import require_readable_path, require_writable

__all__ = [
    "Connection",
    "connect",
    "connect_exclusively",
    "open_any_format",
    "open_store",
    "reading",
    "wrap_duckdb_errors",
    "writing",
]

WAIT_SECONDS = 5.0
INTERRUPTED = re.compile(r"^Query interrupted|INTERRUPT Error|executing the UDF: KeyboardInterrupt")
LOCKED = re.compile(r"set lock|already open|used by another process|different configuration|already attached")


def connect(path: Path, read_only: bool = False, **config: Any) -> Connection:
    # The prefix stops DuckDB from taking a name such as words.csv for a file to scan. Without it, the
    # database is shared with a connection that the user has open in this process.
    prefix = "" if path.suffix in (".duckdb", ".db") else "duckdb:"
    connection = duckdb.connect(f"{prefix}{path.resolve()}", read_only, config)
    connection.execute("SET enable_progress_bar = false; SET python_enable_replacements = false")
    return connection


def connect_exclusively(path: Path) -> Connection:
    """Fails where anyone else has the file. Connections in one process share it if their settings match."""
    return connect(path, custom_user_agent=uuid4().hex)


@contextmanager
def wrap_duckdb_errors(subject: str = "") -> Iterator[None]:
    """DuckDB's errors as ours, without the lines that quote the statement. Ctrl-C stays what it was."""
    try:
        yield
    except (duckdb.Error, RuntimeError, OSError) as error:
        if INTERRUPTED.search(str(error)):
            raise KeyboardInterrupt from None
        if isinstance(error, RuntimeError):
            raise
        cause = re.split(r"\n+(?:LINE \d+:|At:|Stack Trace|\tCandidate functions)", str(error))[0]
        raise LexstoreError(f"{subject}: {cause}" if subject else cause) from error


@contextmanager
def reading(path: Path) -> Iterator[Connection]:
    with wrap_duckdb_errors(), open_store(path, "read") as connection:
        connection.execute("BEGIN TRANSACTION READ ONLY")
        yield connection


@contextmanager
def writing(path: Path, only_results: bool = False) -> Iterator[Connection]:
    """One transaction: all of it is kept, or none. With `only_results` it changes no base table."""
    open_store(path, "read").close()  # a file that is to be refused is never opened for writing
    require_writable(path)
    with wrap_duckdb_errors(), open_store(path, "write") as connection:
        memo = recall(path) if only_results and _is_only_connection(connection) else {}
        connection.begin()
        yield connection
        connection.commit()
        if memo and _is_only_connection(connection):
            with suppress(duckdb.Error):  # The result is safe in the log.
                connection.execute("CHECKPOINT")
                remember(path, file_version(path), memo)


def upgrade_in_place(path: Path) -> None:
    """For work on the file itself, which the migrated copy that a reader may get would not serve."""
    with writing(path):
        pass


def _is_only_connection(connection: Connection) -> bool:
    return connection.execute("FROM duckdb_connection_count()").fetchall() == [(1,)]


def open_store(path: Path, mode: str) -> Connection:
    """As `open_any_format`, but a store of an earlier format is migrated first."""
    connection = open_any_format(path, mode)
    if read_settings(connection)["format_version"] == FORMAT_VERSION:
        return connection
    from lexstore.store.upgrading import open_upgraded  # It opens stores itself, so it cannot be imported at the top.

    connection.close()
    return open_upgraded(path, mode)


def open_any_format(path: Path, mode: str, wait: bool = True) -> Connection:
    """Open to `read`, to `write`, or for `exclusive` use, waiting a little for whoever holds it."""
    require_readable_path(path)
    deadline = time.monotonic() + (WAIT_SECONDS if wait else 0)
    while True:
        if not path.is_file():
            advice = f"Make one with `lexstore build`, or name yours with {option('db')}."
            raise LexstoreError(f"There is no store at {path}. {advice}")
        file_before = path.stat().st_ino
        try:
            connection = _connect_as(path, mode)
        except duckdb.Error as error:
            if not LOCKED.search(str(error)):
                raise LexstoreError(f"{path} is not a lexstore store that can be opened: {error}") from error
            if time.monotonic() > deadline:
                holder = re.search(r"\(PID \d+\)", str(error))
                who = f"another process {holder[0]}" if holder else "another connection"
                raise StoreBusyError(f"{path} is in use by {who}. Close it there and try again.") from error
            time.sleep(0.05)
            continue
        if path.stat().st_ino == file_before:
            return _require_known_format(connection, path)
        connection.close()  # a rebuild has just replaced the file, and this may be the old one


def _connect_as(path: Path, mode: str) -> Connection:
    if mode == "exclusive":
        return connect_exclusively(path)
    try:
        return connect(path, read_only=mode == "read")
    except duckdb.ConnectionException:
        # This process has it open for writing, as a notebook may, and DuckDB shares only like with like.
        return connect(path)


def _require_known_format(connection: Connection, path: Path) -> Connection:
    try:
        version = read_settings(connection).get("format_version")
    except (duckdb.CatalogException, duckdb.BinderException):
        version = None
    if version in range(1, FORMAT_VERSION + 1):
        return connection
    connection.close()
    if version is None:
        raise LexstoreError(f"{path} is a DuckDB file, but not a lexstore store. It was left as it is.")
    raise LexstoreError(
        f"{path} has store format {version}, and this lexstore reads format {FORMAT_VERSION}. Upgrade lexstore."
    )
