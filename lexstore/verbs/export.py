"""Writes a version of a vocabulary to a file."""

from pathlib import Path

from lexstore.errors import LexstoreError
from lexstore.output_files import write_with_backup
from lexstore.sheet.writing import sheet_csv, sheet_xlsx, vocabulary_json
from lexstore.shipped import SCHEMAS
from lexstore.store.saved_versions import load_version

SUFFIXES = (".xlsx", ".csv", ".json")


def check_output(output: Path) -> None:
    if output.suffix.lower() not in SUFFIXES:
        raise LexstoreError(f"The name of {output} must end in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}.")
    if not output.parent.is_dir():
        raise LexstoreError(f"There is no folder {output.parent}.")


def export(path: Path, name: str | None, version: int | None, output: Path, raw: bool) -> None:
    check_output(output)
    saved = load_version(path, name, version)
    match output.suffix.lower():
        case ".xlsx":
            write_with_backup(output, sheet_xlsx(saved.about, saved.rows))
        case ".csv":
            write_with_backup(output, sheet_csv(saved.about, saved.rows, raw))
        case _:
            write_with_backup(output, vocabulary_json(saved.about, saved.rows))
            write_with_backup(
                output.with_name("vocabulary.schema.json"), (SCHEMAS / "vocabulary.schema.json").read_bytes()
            )
