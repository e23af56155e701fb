"""Writes a file whole or not at all, without losing what was there."""

import errno
import os
import shutil
from itertools import count
from pathlib import Path
from uuid import uuid4

from lexstore.errors import LexstoreError, note


def replace_file(output: Path, content: bytes, backup: Path | None = None) -> None:
    """Create or replace the file. A link stays a link, and the permissions stay. `backup` gets the old content."""
    target = output.resolve()
    temporary = target.with_name(f".lexstore-{uuid4().hex[:12]}.tmp")
    try:
        # A rename asks only the folder's permission.
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "It is read-only")
        with temporary.open("xb") as file:
            if target.exists():
                shutil.copymode(target, temporary)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if backup:
            shutil.copy2(target, backup)
        temporary.replace(target)
    except OSError as error:
        if backup and backup.exists():
            backup.unlink()
        advice = " If a program has it open, close it there." if isinstance(error, PermissionError) else ""
        kept = " The earlier file is unchanged." if target.is_file() else ""
        raise LexstoreError(f"{output} could not be written: {error.strerror or error}.{kept}{advice}") from error
    finally:
        if temporary.exists():
            temporary.unlink()


def write_with_backup(output: Path, content: bytes) -> None:
    """The file there may hold the user's edits, so it is kept under another name."""
    if not output.is_file():
        replace_file(output, content)
    elif output.read_bytes() != content:
        backups = (output.with_stem(f"{output.stem}.backup-{number}") for number in count(1))
        backup = next(backup for backup in backups if not os.path.lexists(backup))
        replace_file(output, content, backup)
        note(f"The earlier {output.name} is kept as {backup.name}.")
