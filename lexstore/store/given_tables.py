"""Takes a table in whichever way the user gives it: a file, a query or a frame."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from lexstore.errors import LexstoreError
from lexstore.sheet.idea_list import read_ideas
from lexstore.sheet.reading import MAX_IDEAS
from lexstore.sources.source import Source
from lexstore.store.connection import reading, wrap_duckdb_errors
from lexstore.store.metadata import read_settings
from lexstore.store.saved_versions import latest_versions
from lexstore.vocabulary.idea import IdeaList
from lexstore.vocabulary.own_pool import MAX_POOL_ROWS, read_pool

QUERY = re.compile(r"[\s(]*(--|/\*|(select|from|with|values|table|pivot|unpivot)\b(?![./\\-]))", re.IGNORECASE)


def is_query(given: object) -> bool:
    return isinstance(given, str) and bool(QUERY.match(given)) and not _is_file(given)


def _is_file(given: str) -> bool:
    return len(given) < 250 and Path(given).is_file()


def given_table(
    path: Path, given: Any, kind: str, most_rows: int, as_query: bool = False, encoding: str | None = None
) -> Source:
    """A source for `read_table`. `kind` names it in messages. With `as_query`, text that is no file is SQL."""
    with reading(path) as connection:
        language = read_settings(connection)["language"]
        if is_query(given) or (as_query and isinstance(given, str) and not _is_file(given) and " " in given):
            with wrap_duckdb_errors(f"The {kind} query failed"):
                rows = connection.sql(given)
                if rows is None:
                    raise LexstoreError(f"The {kind} query gives no rows to read.")
                given = rows.limit(most_rows + 1).pl()
    if isinstance(given, str | PathLike):
        return Source(Path(given).expanduser(), kind, language=language, in_manifest=False, encoding=encoding)
    frame = pl.DataFrame(given)
    if frame.height > most_rows:
        raise LexstoreError(f"The {kind} table has more than the limit of {most_rows:,} rows.")
    return Source(frame, kind, language=language, in_manifest=False)


def given_ideas(path: Path, given: Any, column: str | None, encoding: str | None = None) -> IdeaList:
    """Ideas from a file, a query, a frame or a list of glosses."""
    if isinstance(given, list | tuple):
        given = pl.DataFrame({"gloss": given}, {"gloss": pl.String})
    return read_ideas(given_table(path, given, "ideas", MAX_IDEAS, encoding=encoding), column, latest_versions(path))


def given_pool(path: Path, given: Any, encoding: str | None = None) -> pl.DataFrame:
    return read_pool(given_table(path, given, "pool", MAX_POOL_ROWS, as_query=True, encoding=encoding))
