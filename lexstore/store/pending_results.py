"""Keeps a result in a folder beside the store, until the store can take it."""

import json
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from uuid import uuid4

import polars as pl

from lexstore.store.metadata import FORMAT_VERSION


def now() -> datetime:
    """For `created_at`, which is UTC without a zone so that no client needs an extension to read it."""
    return datetime.now(UTC).replace(tzinfo=None)


@dataclass(frozen=True)
class ResultTables:
    """Rows for several tables, which get the next number of the first table when they are saved."""

    tables: dict[str, pl.DataFrame]
    serial: str
    """The column that takes the number, in each table that has it: `run` or `version`."""
    name: str | None = None
    """Where given, numbers count within this name, and a table without the serial keeps only the latest rows."""
    token: str = field(default_factory=lambda: f"{now():%Y%m%d-%H%M%S}-{uuid4().hex[:8]}")
    format: int = FORMAT_VERSION


def _pending_folder(path: Path) -> Path:
    return path.with_name(f"{path.name}.pending")


def write_pending(path: Path, result: ResultTables) -> Path:
    folder = _pending_folder(path) / result.token
    try:
        folder.mkdir(parents=True)
        for table, rows in result.tables.items():
            rows.write_parquet(content := BytesIO())
            (folder / f"{table}.parquet").write_bytes(content.getvalue())
        # It comes last and all at once, since it marks the result as whole.
        contents = {
            "tables": list(result.tables),
            "serial": result.serial,
            "name": result.name,
            "format": result.format,
        }
        (folder / "result.part").write_text(json.dumps(contents), "utf-8")
        (folder / "result.part").rename(folder / "result.json")
    except BaseException:
        remove_pending(folder)
        raise
    return folder


def read_pending(folder: Path) -> ResultTables:
    contents = json.loads((folder / "result.json").read_bytes())
    tables = {table: pl.read_parquet((folder / f"{table}.parquet").read_bytes()) for table in contents["tables"]}
    return ResultTables(tables, contents["serial"], contents["name"], folder.name, contents.get("format", 1))


def remove_pending(folder: Path) -> None:
    with suppress(OSError):
        (folder / "result.json").unlink()
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # Other results may still wait there.
        folder.parent.rmdir()


def pending(path: Path) -> list[Path]:
    return [marker.parent for marker in sorted(_pending_folder(path).glob("*/result.json"))]
