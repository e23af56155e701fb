"""Finds, lists and compares the saved versions of vocabularies."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexstore.errors import LexstoreError, first_few
from lexstore.store.connection import reading
from lexstore.store.queries import named_query
from lexstore.vocabulary.version import Version


def _listed(connection: Connection, name: str | None) -> pl.DataFrame:
    listed = connection.table("vocabulary_versions").order("name, version").pl().drop("trace")
    if name is None or name in listed["name"]:
        return listed if name is None else listed.filter(pl.col("name") == name)
    known = first_few(listed["name"].unique(maintain_order=True), 20)
    order = " Its name comes before the version numbers." if name.isdigit() else ""
    raise LexstoreError(f"There is no vocabulary {name!r}.{order} There are{f': {known}' if known else ' none'}.")


def _find(connection: Connection, name: str | None, version: int | None) -> dict[str, Any]:
    """By default, the latest version of the vocabulary that was searched last."""
    listed = _listed(connection, name)
    if listed.is_empty():
        raise LexstoreError("The store has no vocabulary yet. Make one with `lexstore search`.")
    name = listed.sort("created_at")["name"][-1]
    listed = listed.filter(pl.col("name") == name)
    if version is not None and version not in listed["version"].to_list():
        raise LexstoreError(f"{name!r} has no version {version}. Its latest is {listed['version'][-1]}.")
    return listed.filter(pl.col("version") == (version or listed["version"][-1])).row(0, named=True)


def versions(path: Path, name: str | None) -> pl.DataFrame:
    with reading(path) as connection:
        return _listed(connection, name)


def load_version(path: Path, name: str | None, version: int | None) -> Version:
    with reading(path) as connection:
        about = _find(connection, name, version)
        rows = named_query(connection, "version_rows", name=about["name"], version=about["version"]).to_dicts()
    return Version(about | {"settings": json.loads(about["settings"])}, rows)


def vocabulary(path: Path, name: str | None, version: int | None) -> pl.DataFrame:
    with reading(path) as connection:
        about = _find(connection, name, version)
        return connection.sql("FROM vocabulary(?, version := ?)", params=[about["name"], about["version"]]).pl()


def diff(path: Path, name: str | None, old: int | None, new: int | None) -> pl.DataFrame:
    with reading(path) as connection:
        after = _find(connection, name, new)
        old = after["parent_version"] if old is None else old
        if old is None:
            raise LexstoreError(f"Version {after['version']} of {after['name']!r} has no earlier one to compare with.")
        _find(connection, after["name"], old)
        return connection.sql("FROM vocabulary_diff(?, ?, ?)", params=[after["name"], old, after["version"]]).pl()


class StoredVersions:
    """Looks up the versions that a sheet may have come from. Each is read when it is asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.listed = versions(path, None)

    def names(self) -> list[str]:
        return self.listed["name"].unique(maintain_order=True).to_list()

    def find(self, name: str, version: int | None = None) -> Version | None:
        """By default, the latest."""
        numbers = self.listed.filter(name=name)["version"].to_list()
        return load_version(self.path, name, version) if numbers and version in (None, *numbers) else None

    def newest_first(self) -> Iterator[Version]:
        for name, version in self.listed.sort("created_at", descending=True).select("name", "version").rows():
            yield load_version(self.path, name, version)

    def digests(self) -> set[str]:
        """Of the lists that searches have read."""
        return {digest for text in self.listed["settings"] for digest in json.loads(text).get("sheets", [])}


def has_candidates(path: Path, name: str) -> bool:
    with reading(path) as connection:
        return bool(connection.execute("FROM candidates WHERE name = ? LIMIT 1", [name]).fetchall())
