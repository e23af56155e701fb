"""Takes a table in whichever way the user gives it: a file, a query or a frame."""

import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from lexstore.errors import LexstoreError, SourceError, option
from lexstore.sheet.columns import MAX_IDEAS
from lexstore.sheet.idea_list import Sheet, read_sheet
from lexstore.sheet.tabs import is_workbook
from lexstore.sources.source import Source
from lexstore.store.connection import reading, wrap_duckdb_errors
from lexstore.store.metadata import read_settings
from lexstore.store.saved_versions import StoredVersions
from lexstore.vocabulary.merging import IdeaList
from lexstore.vocabulary.request import ReadingOptions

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


def given_sheet(
    path: Path, given: Any, options: ReadingOptions, name: str | None, needs_column: bool
) -> tuple[Sheet, bool]:
    """Ideas from a file, a query, a frame or a list of glosses, and whether it has the column that was named."""
    if isinstance(given, list | tuple):
        given = pl.DataFrame({"gloss": given}, {"gloss": pl.String})
    source = replace(given_table(path, given, "ideas", MAX_IDEAS, encoding=options.encoding), sheet=options.sheet)
    saved = StoredVersions(path)
    if options.column:
        try:
            return read_sheet(replace(source, columns={"gloss": options.column}), saved, name), True
        except SourceError as error:
            if needs_column or f"no column {options.column!r}" not in str(error):
                raise
    return read_sheet(source, saved, name), False


def given_idea_lists(path: Path, lists: Sequence[Any], options: ReadingOptions, name: str | None) -> list[IdeaList]:
    """The column that is named serves each list that has it, and one must."""
    if options.sheet and not any(isinstance(given, str | PathLike) and is_workbook(Path(given)) for given in lists):
        raise LexstoreError(f"{option('sheet')} names a tab, and {option('ideas')} gives no workbook.")
    sheets = [given_sheet(path, given, options, name, needs_column=len(lists) == 1) for given in lists]
    if options.column and sheets and not any(has_column for _, has_column in sheets):
        given_sheet(path, lists[0], options, name, needs_column=True)
    return [sheet.idea_list for sheet, _ in sheets]
