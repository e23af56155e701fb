"""Writes a version of a vocabulary to a file."""

from collections.abc import Sequence
from pathlib import Path

from lexstore.errors import LexstoreError, option
from lexstore.output_files import write_with_backup
from lexstore.report.dictionary.entries import dictionary_of
from lexstore.report.dictionary.lift import dictionary_lift
from lexstore.report.dictionary.web_page import dictionary_html
from lexstore.sheet.tabs import tab_names
from lexstore.sheet.writing import require_fitting_cells, sheet_csv, sheet_xlsx, vocabulary_json
from lexstore.shipped import SCHEMAS
from lexstore.store.connection import reading
from lexstore.store.metadata import store_language
from lexstore.store.output_sheets import sheet_to_update
from lexstore.store.saved_versions import load_version
from lexstore.vocabulary.gloss_language import language_of_glosses
from lexstore.vocabulary.request import ReadingOptions
from lexstore.vocabulary.version import Version

DICTIONARIES = {".html": dictionary_html, ".lift": dictionary_lift}
SUFFIXES = (".xlsx", ".csv", ".json", *DICTIONARIES)


def export_dictionary(
    path: Path, name: str | None, version: int | None, output: Path, columns: Sequence[str] | None, title: str | None
) -> None:
    check_output(output)
    if not (write := DICTIONARIES.get(output.suffix.lower())):
        raise LexstoreError(
            f"{option('columns')} and {option('title')} are for a dictionary, whose name ends in .html or .lift. "
            f"{output} would have every column."
        )
    saved = load_version(path, name, version)
    with reading(path) as connection:
        language = language_of_glosses(saved.about["settings"].get("gloss_language"), store_language(connection))
    write_with_backup(output, write(dictionary_of(saved, language, columns, title)))


def check_output(output: Path) -> None:
    if output.suffix.lower() not in SUFFIXES:
        raise LexstoreError(f"The name of {output} must end in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}.")
    if not output.parent.is_dir():
        raise LexstoreError(f"There is no folder {output.parent}.")


def export(
    path: Path, name: str | None, version: int | None, output: Path, raw: bool, options: ReadingOptions | None = None
) -> None:
    """`options` say how a search has just read the file, if it has."""
    if output.suffix.lower() in DICTIONARIES:
        return export_dictionary(path, name, version, output, None, None)
    check_output(output)
    saved = load_version(path, name, version)
    match output.suffix.lower():
        case ".xlsx":
            write_with_backup(output, _workbook(path, saved, output, options or ReadingOptions()))
        case ".csv":
            sheet_to_update(path, output, options or ReadingOptions())  # This refuses to replace unread edits.
            write_with_backup(output, sheet_csv(saved, raw))
        case _:
            write_with_backup(output, vocabulary_json(saved))
            write_with_backup(
                output.with_name("vocabulary.schema.json"), (SCHEMAS / "vocabulary.schema.json").read_bytes()
            )


def export_result(path: Path, name: str, version: int, output: Path, raw: bool, options: ReadingOptions) -> None:
    """The export that ends a search, whose failure must not look like the search's."""
    try:
        export(path, name, version, output, raw, options)
    except LexstoreError as error:
        raise LexstoreError(f"Version {version} of {name!r} is saved, but {output} was not written. {error}") from error


def _workbook(path: Path, saved: Version, output: Path, options: ReadingOptions) -> bytes:
    require_fitting_cells(saved)
    if not tab_names(output):
        return sheet_xlsx(saved)
    from lexstore.sheet.updating import updated

    sheet = sheet_to_update(path, output, options)
    return updated(output, sheet.tables if sheet else [], saved)
