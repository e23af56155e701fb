"""Looks into a sheet that an export is about to change, so that no edit in it is written over unread."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lexstore.errors import LexstoreError, LexstoreWarning, SourceError, counted, first_few, option
from lexstore.sheet.idea_list import Sheet
from lexstore.sheet.stamps import has_stamps
from lexstore.sheet.tabs import tab_names
from lexstore.store.given_tables import given_sheet
from lexstore.store.saved_versions import StoredVersions
from lexstore.vocabulary.merging import IdeaList
from lexstore.vocabulary.request import ReadingOptions

SHEET_SUFFIXES = (".xlsx", ".csv")


def sheet_to_update(path: Path, output: Path, options: ReadingOptions) -> Sheet | None:
    """None where the file is no export and no list that a search has read."""
    sheet = _sheet_at(path, output, options)
    if not sheet or sheet.idea_list.digest in StoredVersions(path).digests():
        return sheet
    if _has_edits(sheet.idea_list):
        raise _refusal(output, sheet.idea_list)
    return sheet if sheet.idea_list.exported_from else None


def unread_edits(
    path: Path, output: Path, options: ReadingOptions, given: Sequence[IdeaList], continued: str | None
) -> list[IdeaList]:
    """The output, where it has edits to the `continued` vocabulary. Other edits that the store lacks are refused."""
    sheet = _sheet_at(path, output, options)
    if not sheet or not _has_edits(found := sheet.idea_list):
        return []
    if found.digest in {*StoredVersions(path).digests(), *(one.digest for one in given)}:
        return []
    if found.version and found.version.key[0] == continued and not found.deleted:
        return [found]
    raise _refusal(output, found)


def _has_edits(found: IdeaList) -> bool:
    return bool(found.exported_from and (found.edited or found.deleted))


def _refusal(output: Path, found: IdeaList) -> LexstoreError:
    changed = [*found.edited, *found.deleted]
    count = counted(len(changed), "row has", "rows have")
    return LexstoreError(
        f"{output} was left alone: {count} changes that the store lacks ({first_few(changed, 5)})."
        f" Search with {option('ideas', str(output))} to take them in, or give another {option('output')}."
    )


def _sheet_at(path: Path, output: Path, options: ReadingOptions) -> Sheet | None:
    if output.suffix.lower() not in SHEET_SUFFIXES or not output.is_file():
        return None
    if (options.sheet or "").casefold() not in map(str.casefold, tab_names(output)):
        options = replace(options, sheet=None)
    with warnings.catch_warnings(action="ignore", category=LexstoreWarning):
        try:
            return given_sheet(path, output, options, None, needs_column=False)[0]
        except SourceError as error:
            if has_stamps(output):
                raise LexstoreError(f"The output may hold edits, but cannot be read. {error}") from error
            return None
