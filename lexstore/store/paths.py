"""Which paths a store can have and be written at, and how it records the paths of other files."""

import os
import re
from pathlib import Path, PurePath, PureWindowsPath

from lexstore.errors import LexstoreError, option
from lexstore.store.schema import INNER


def wal_path(path: Path) -> Path:
    return Path(f"{path.resolve()}.wal")


def work_folder(path: Path) -> Path:
    return Path(f"{path.resolve()}.building")


def require_readable_path(path: Path) -> None:
    text = str(path.resolve())
    if re.search("[\ud800-\udfff]", text):
        raise LexstoreError(f"DuckDB cannot open {text!a}, as that path is not Unicode. Rename it.")
    if os.sep == "/" and "\\" in text:
        raise LexstoreError(f"DuckDB cannot open {text}, as it takes the \\ for a /. Use a path without one.")
    if path.resolve().name.lstrip(".").partition(".")[0].lower() == INNER:
        raise LexstoreError(f"A store cannot be named {path.name}, since {INNER} names a schema in it. Rename it.")


def require_writable(path: Path) -> None:
    """Refuse before any work is done. The folder counts too, as DuckDB keeps its log beside the file."""
    require_readable_path(path)
    target = path.resolve()
    if not target.parent.is_dir():
        raise LexstoreError(f"There is no folder {target.parent}.")
    if "?" in str(target):
        raise LexstoreError(f"DuckDB cannot write to {target}, as the path has a ? in it. Use a path without one.")
    for needed, what in ((target, f"The store {path}"), (target.parent, f"The folder of {path}")):
        if needed.exists() and not os.access(needed, os.W_OK):
            advice = f"Allow writing to it, or name a copy of the store elsewhere with {option('db')}."
            raise LexstoreError(f"{what} is read-only. {advice}")


def recorded_path(file: PurePath, folder: Path) -> str:
    """Stores are shared, so the path must not show where its owner keeps things. It is relative to `folder`."""
    if file.parts[-4:-2] == ("lexstore", "starter"):
        return "/".join(file.parts[-4:])
    absolute = file if file.anchor else Path(file).absolute()
    inside = absolute.is_relative_to(folder.absolute())
    return absolute.relative_to(folder.absolute()).as_posix() if inside else file.name


def findable_path(file: Path, folder: Path) -> str:
    """For a file that is read again: `folder / Path(text).expanduser()` finds it. It never names the home folder."""
    file, folder, home = file.resolve(), folder.resolve(), Path.home().resolve()
    if file.is_relative_to(home) and not folder.is_relative_to(home):
        return f"~/{file.relative_to(home).as_posix()}"
    return Path(os.path.relpath(file, folder) if file.drive == folder.drive else file).as_posix()


def as_absolute(text: str) -> PurePath | None:
    """The path, if the text is an absolute one on any system."""
    if text.startswith("/*"):  # A query may open with a comment.
        return None
    path = PurePath(text) if text.startswith("/") else PureWindowsPath(text)
    return path if path.root else None
