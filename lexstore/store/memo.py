"""Remembers, in the user's cache, what took a pass over a large store, for as long as its file stays the same.

Any client's edit either rewrites the file, which changes its times, or leaves a write-ahead log beside it.
"""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from duckdb import DuckDBPyConnection as Connection

from lexstore import __version__
from lexstore.cache import cache_folder
from lexstore.errors import LexstoreError
from lexstore.output_files import replace_file
from lexstore.store.metadata import read_settings
from lexstore.store.paths import wal_path

Value = TypeVar("Value")
Memo = dict[str, Any]
MIN_STORE_BYTES = 20_000_000
OPEN_FILE = "SELECT path FROM duckdb_databases() WHERE database_name = current_database() AND readonly"


def memoised(connection: Connection, key: str, compute: Callable[[], Value]) -> Value:
    """Only a read-only connection uses the memo, as its lock keeps the file from changing."""
    files = connection.execute(OPEN_FILE).fetchall()
    if not files or not (path := Path(files[0][0])).is_file() or not file_version(path):
        return compute()
    version, memo = file_version(path), recall(path)
    # A rebuild may have replaced the file that this connection has open.
    if memo.get("build") != (build := read_settings(connection).get("built_digests")):
        memo = {"build": build}
    if key not in memo:
        memo[key] = compute()
        remember(path, version, memo)
    return memo[key]


def file_version(path: Path) -> list[int] | None:
    """None for a store that is too small to need a memo, or whose file does not show its state."""
    status = path.stat()
    # FAT counts in steps of two seconds, within which a second edit would leave the times as they are.
    ambiguous = status.st_mtime_ns % 10**9 == 0 and time.time() - status.st_mtime < 2
    if status.st_size < MIN_STORE_BYTES or wal_path(path).exists() or ambiguous:
        return None
    return [status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def recall(path: Path) -> Memo:
    with suppress(OSError, ValueError):
        version, memo = json.loads(_memo_file(path).read_bytes())
        if version == file_version(path):
            return memo
    return {}


def remember(path: Path, version: list[int] | None, memo: Memo) -> None:
    """`memo` is true of the file at that `version`. Without a cache to write to, the work is merely done again."""
    if version and memo:
        with suppress(OSError, LexstoreError):
            _memo_file(path).parent.mkdir(parents=True, exist_ok=True)
            replace_file(_memo_file(path), json.dumps([version, memo]).encode())


def _memo_file(path: Path) -> Path:
    return cache_folder() / f"stores-{__version__}" / f"{sha256(bytes(path.resolve())).hexdigest()[:32]}.json"
