"""Keeps the account of each source in `sources`, and knows from it which need no second reading."""

import hashlib
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexstore import __version__
from lexstore.errors import SourceError
from lexstore.progress import Progress
from lexstore.sources.source import Source, Tally
from lexstore.store.paths import recorded_path


@dataclass
class Reading:
    source: Source
    tally: Tally
    stamp: str | None = None
    hashing: Future[str] | None = None
    recipe: str = ""
    """All else that decides which rows the source gives."""
    unchanged: bool = False

    @property
    def hash(self) -> str | None:
        return self.hashing.result() if self.hashing else None

    @property
    def fingerprint(self) -> str | None:
        return self.hash and hashlib.sha256(f"{self.hash} {self.recipe}".encode()).hexdigest()

    @property
    def stage(self) -> str:
        data = self.source.data
        return f"Reading {self.source.kind} from {data.name if isinstance(data, Path) else 'a frame'}"


class Ledger:
    def __init__(self, connection: Connection, progress: Progress) -> None:
        self.connection, self.progress = connection, progress
        rows = connection.table("sources").to_arrow_table().to_pylist()
        self.earlier = {(row["kind"], row["name"]): row for row in rows}
        self.readings: list[Reading] = []
        self._hasher = ThreadPoolExecutor(1)

    def begin(self, source: Source, context: str = "") -> Reading:
        """Open the source's account. `context` is whatever else decides which of its rows are kept."""
        reading = Reading(source, Tally())
        self.readings.append(reading)
        if isinstance(source.data, pl.DataFrame):
            return reading
        self.progress(reading.stage, 0, "")
        reading.stamp = file_stamp(source.data)
        earlier = self.earlier.get((source.kind, source.name), {})
        settings = replace(source, data=Path(), url=None, sha256=None, licence=None, citation=None)
        reading.recipe = f"{__version__} {settings!r} {context}"
        reading.hashing = self._hasher.submit(_sha256, source.data, reading.stamp, earlier)
        if source.sha256 and source.sha256.lower() != reading.hash:
            raise SourceError(source, f"its sha256 is {reading.hash}, and the manifest expects {source.sha256}.")
        # A new source must be read whatever its hash is, so the two go on together.
        if earlier and earlier["fingerprint"] == reading.fingerprint:
            reading.unchanged = True
            skipped, examples = Counter(dict(earlier["skipped"])), dict(earlier["examples"])
            reading.tally = Tally(earlier["rows_read"], skipped, earlier["notes"], examples)
        return reading

    def forget(self, kind: str) -> None:
        self.earlier = {key: row for key, row in self.earlier.items() if key[0] != kind}

    def write(self, folder: Path) -> None:
        """`folder` is the manifest's, to which the recorded paths are relative."""
        self.connection.execute("DELETE FROM sources")
        for reading in self.readings:
            source, tally = reading.source, reading.tally
            path = source.url or (recorded_path(source.data, folder) if isinstance(source.data, Path) else None)
            identity = [source.kind, source.name, path, reading.hash, source.licence, source.citation]
            counts = [tally.read, tally.kept, tally.skipped.total(), list(tally.skipped), list(tally.skipped.values())]
            examples = list(tally.examples), list(tally.examples.values())
            self.connection.execute(
                "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, map(?, ?), ?, ?, ?, map(?, ?))",
                [*identity, *counts, tally.notes, reading.stamp, reading.fingerprint, *examples],
            )


def file_stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _sha256(path: Path, stamp: str, earlier: dict[str, Any]) -> str:
    if earlier.get("stamp") == stamp:
        return earlier["hash"]
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
