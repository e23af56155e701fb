"""Opens a store of an earlier format: migrated in place where it can be, and otherwise as a migrated copy."""

import shutil
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from lexstore.errors import LexstoreError, StoreBusyError
from lexstore.store import connection as connections
from lexstore.store.connection import Connection, connect, open_any_format, wrap_duckdb_errors
from lexstore.store.metadata import FORMAT_VERSION, read_settings
from lexstore.store.migrate import migrate_draft
from lexstore.store.paths import require_writable, wal_path
from lexstore.store.replace import DRAFT_SETTINGS, file_stat, replacing

COPY = "upgraded.duckdb"
_UPGRADING = Lock()


def open_upgraded(path: Path, mode: str) -> Connection:
    with _UPGRADING:
        if mode != "read":
            _migrate_when_free(path)
            return open_any_format(path, mode)
        try:
            require_writable(path)
            open_any_format(path, "exclusive", wait=False).close()
            _migrate(path)
        except LexstoreError:
            folder = _migrated_copy(path.resolve(), file_stat(path.resolve()))
            return connect(Path(folder.name) / COPY, read_only=True)
        return open_any_format(path, mode)


def _migrate(path: Path) -> None:
    """All or nothing, as it works on a copy. Another process may have done it meanwhile."""
    with open_any_format(path, "read") as connection:
        if read_settings(connection)["format_version"] == FORMAT_VERSION:
            return
    with replacing(path, rewrite=True) as draft:
        migrate_draft(draft, path.resolve().parent)


def _migrate_when_free(path: Path) -> None:
    deadline = time.monotonic() + connections.WAIT_SECONDS
    while time.monotonic() < deadline:
        with suppress(StoreBusyError):
            return _migrate(path)
        time.sleep(0.1)
    return _migrate(path)


@lru_cache(maxsize=4)
def _migrated_copy(path: Path, stat: tuple[int, ...]) -> "TemporaryDirectory[str]":
    """It serves while the store's `stat` stays the same, and is deleted when the process ends."""
    folder = TemporaryDirectory(prefix="lexstore-", ignore_cleanup_errors=True)
    copy = Path(folder.name) / COPY
    with wrap_duckdb_errors(f"{path} is of an earlier format, and no copy of it could be upgraded"):
        with open_any_format(path, "read"):  # This keeps writers out.
            if wal_path(path).exists():
                shutil.copyfile(wal_path(path), wal_path(copy))
            shutil.copyfile(path, copy)
        with connect(copy, False, **DRAFT_SETTINGS) as draft:
            migrate_draft(draft, path.parent)
            draft.execute("CHECKPOINT")
    return folder
