"""Reads a pool of the user's own, and finds it again for a search that continues."""

from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any

from lexstore.errors import LexstoreError, option
from lexstore.store.connection import reading
from lexstore.store.given_tables import given_table, is_query
from lexstore.store.paths import findable_path
from lexstore.store.queries import named_query
from lexstore.vocabulary.constraints import WORDS
from lexstore.vocabulary.own_pool import MAX_POOL_ROWS, OwnPool, read_pool

FRAME = "the frame "
"""Starts the name under which the table `pools` keeps a frame."""


def given_pool(path: Path, given: Any, encoding: str | None) -> OwnPool:
    source = given_table(path, given, "pool", MAX_POOL_ROWS, as_query=True, encoding=encoding)
    rows = read_pool(source)
    if isinstance(source.data, Path):
        return OwnPool(rows, findable_path(source.data, path.resolve().parent))
    if isinstance(given, str | PathLike):
        return OwnPool(rows, str(given))
    name = FRAME + sha256(rows.sort(WORDS).write_csv().encode()).hexdigest()[:12]
    return OwnPool(rows, name, is_unsaved=_saved_pool(path, name).rows.is_empty())


def continued_pool(path: Path, origin: str, encoding: str | None) -> OwnPool:
    if origin.startswith(FRAME) and (saved := _saved_pool(path, origin)).rows.height:
        return saved
    if is_query(origin):
        return given_pool(path, origin, encoding)
    # 0.1.0 recorded the path as it was typed.
    for file in (path.resolve().parent / Path(origin).expanduser(), Path(origin)):
        if file.is_file():
            return given_pool(path, file, encoding)
    advice = f"Give it again with {option('pool')}, or drop it with {option('reset', 'pool')}."
    raise LexstoreError(f"The earlier version's pool, {origin}, is not there. {advice}")


def _saved_pool(path: Path, name: str) -> OwnPool:
    with reading(path) as connection:
        return OwnPool(named_query(connection, "saved_pool", pool=name), name)
