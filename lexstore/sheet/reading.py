"""Reads a language maker's sheet, or any list of ideas, as rows of cells."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from lexstore.errors import SourceError
from lexstore.sources.header import Column
from lexstore.sources.source import Source
from lexstore.sources.tables import LINE, OTHER, read_whole

TAB = "vocabulary"
RECORD = "lexstore"
"""The last column of an export: the row as it was written, which shows what the user has changed since."""
RECORD_KEYS = {"name", "version", "gloss", "parts", "form", "status", "remark"}

GUARDED = r"^'('*[=+\-@\t\r])"
GLOSS = Column("gloss", required=True, headings=("gloss", "idea", "english", "concept", "meaning", "word"))
COLUMNS = (
    Column("means"),
    Column("pos", headings=("pos", "part of speech")),
    Column("form"),
    Column("left", headings=("left", "left_word")),
    Column("right", headings=("right", "right_word")),
    Column("status"),
    Column("banned"),
    Column("max_uses", number=True),
    Column(RECORD),
)
MAX_IDEAS = 200_000

Row = dict[str, Any]


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    """Each has `line`, `gloss`, every one of COLUMNS, and the `other` columns. Its record is a dict or None."""
    absent: set[str]
    """The COLUMNS that the file does not have."""


def record_of(about: Mapping[str, Any], saved: Mapping[str, Any]) -> Row:
    """The record of a row of `vocabularies` in the version that `about` describes."""
    parts = [saved["left_word"], saved["right_word"]] if saved["left_word"] else None
    identity = {"name": about["name"], "version": about["version"], "gloss": saved["idea"], "parts": parts}
    return identity | {key: saved[key] for key in ("form", "status", "remark")}


def read_sheet(source: Source) -> Sheet:
    rows = _cells(replace(source, name=TAB))
    absent = {column.name for column in COLUMNS} - set(rows.columns)
    rows = rows.with_columns(pl.lit(None).alias(name) for name in absent)
    records = [_record(cell) for cell in rows[RECORD]]
    if any(record and record.get("guarded") for record in records):
        rows = rows.with_columns(pl.col(pl.String).str.replace(GUARDED, "$1"))
        rows = rows.rename(lambda name: name.replace(f"{OTHER}'", OTHER, 1))
    others = [name for name in rows.columns if name.startswith(OTHER) and not rows[name].dtype.is_nested()]
    rows = rows.with_columns(rows[name].cast(pl.String) for name in others)
    others = [name for name in others if not name.startswith(f"{OTHER}column ") or (rows[name] != "").any()]
    sheet = []
    for row, record in zip(rows.iter_rows(named=True), records, strict=True):
        if row["gloss"] is not None:
            other = {name.removeprefix(OTHER): row[name] or None for name in others}
            sheet.append(row | {"other": other, RECORD: record})
        elif any(row[name] for name in ("form", "left", "right", "means")):
            raise SourceError(source, "this row has no gloss.", row[LINE])
    if not sheet:
        raise SourceError(source, "it has no ideas.")
    return Sheet(sheet, absent)


def _cells(source: Source) -> pl.DataFrame:
    if isinstance(source.data, pl.DataFrame) and source.data.width == 1 and not source.columns:
        source = replace(source, columns={"gloss": 1})
    if isinstance(source.data, Path) and ".txt" in source.data.suffixes:
        with suppress(SourceError):  # in a bare list, a first line such as `word` is an idea
            return _read(source, replace(GLOSS, headings=("gloss",)))
    return _read(source, GLOSS)


def _read(source: Source, gloss: Column) -> pl.DataFrame:
    return read_whole(source, [gloss, *COLUMNS], MAX_IDEAS, others=True)


def _record(cell: str | None) -> Row | None:
    try:
        record = json.loads(cell or "")
    except ValueError:
        return None
    return record if isinstance(record, dict) and record.keys() >= RECORD_KEYS else None
