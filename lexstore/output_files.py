"""Writes an export without losing what was there."""

from itertools import count
from pathlib import Path

from lexstore.errors import note


def write_with_backup(output: Path, content: bytes) -> None:
    """The file there may hold the user's edits, so it is kept under another name."""
    if output.is_file():
        if output.read_bytes() == content:
            return
        backups = (output.with_stem(f"{output.stem}.backup-{number}") for number in count(1))
        backup = output.rename(next(backup for backup in backups if not backup.exists()))
        lost = " Only it has any other tabs, formulas and comments." if output.suffix.lower() == ".xlsx" else ""
        note(f"The earlier {output.name} is kept as {backup.name}.{lost}")
    output.write_bytes(content)
