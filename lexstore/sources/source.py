"""One input, and the account of what became of its rows."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from lexstore.errors import LexstoreError, option
from lexstore.language.case import base_code

LINE = "line"
EXAMPLES = 3


@dataclass(frozen=True)
class Source:
    """A file or a frame, with what the user says about how to read it."""

    data: Path | pl.DataFrame
    kind: str = "table"
    name: str = ""
    language: str | None = None
    layout: str | None = None
    columns: Mapping[str, str | int] = field(default_factory=dict)
    only: Mapping[str, Any] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    measures: tuple[str, ...] = ()
    implied: bool = False
    """Set on the norms that a layout brings along, which take whichever measures the file has."""
    in_manifest: bool = True
    """False for a file on the command line, for which the user cannot set the keys below."""
    encoding: str | None = None
    decimal: str | None = None
    convert: str | None = None
    limits: tuple[float, float] | None = None
    rule: Mapping[str, Any] = field(default_factory=dict)
    """For segmentations: `method`, and the settings of `lookup`."""
    member: str | None = None
    sheet: str | None = None
    url: str | None = None
    sha256: str | None = None
    licence: str | None = None
    citation: str | None = None

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError:
            raise LexstoreError(f"{self}: {self.encoding!r} is not an encoding.") from None

    def __str__(self) -> str:
        return self.url or (str(self.data) if isinstance(self.data, Path) else f"the {self.kind} table")

    @property
    def base_language(self) -> str | None:
        """`zh` for `zh-TW`, as ConceptNet names languages."""
        return base_code(self.language)

    def setting(self, key: str, value: str) -> str:
        """A setting as this source's user would give it."""
        return f'{key} = "{value}"' if self.in_manifest else option(key, value)


@dataclass
class Tally:
    """Filled in by a reader as it goes. A line is blank, a title, the header, or a row that is kept or skipped."""

    read: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    examples: dict[str, str] = field(default_factory=dict)
    """For a reason in `skipped`, the first few words or lines."""
    titles: list[int] = field(default_factory=list)
    """The lines above the header."""
    unread_columns: list[str] = field(default_factory=list)
    done: float = 0.0
    """The fraction of the file that has been read."""

    @property
    def kept(self) -> int:
        return self.read - self.skipped.total()

    def reasons(self) -> list[str]:
        """The skipped rows in words, the commonest reason first."""
        shown = {reason: f" ({examples})" for reason, examples in self.examples.items()}
        return [f"{rows:,}: {reason}{shown.get(reason, '')}" for reason, rows in self.skipped.most_common()]

    def skip(self, reason: str, rows: int = 1) -> None:
        if rows:
            self.skipped[reason] += rows

    def keep(self, rows: pl.DataFrame, condition: pl.Expr, otherwise: str) -> pl.DataFrame:
        """The rows that meet the condition; the others are counted under the reason given."""
        kept = rows.filter(condition)
        self.skip(otherwise, rows.height - kept.height)
        if kept.height < rows.height and LINE in rows.columns and otherwise not in self.examples:
            lost = rows.filter(~condition.fill_null(False)).head(EXAMPLES).iter_rows(named=True)
            names = dict.fromkeys(str(row.get("word") or f"line {row[LINE]}") for row in lost)
            self.examples[otherwise] = ", ".join(names)
        return kept
