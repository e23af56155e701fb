"""The pieces that a page is made of. All their strings are plain text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
from matplotlib.axes import Axes

Panel = Callable[[Axes], None]


@dataclass(frozen=True)
class Chart:
    """The page lets its panels flow to fit the screen. A saved figure has them in one grid."""

    name: str
    """The stem of its file."""
    title: str
    caption: str
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Table:
    """A few rows, written into the page and folded away until they are asked for."""

    title: str
    rows: pl.DataFrame
    folded: bool = True


@dataclass(frozen=True)
class Listing:
    """Any number of rows, which the page's script searches, sorts and shows a page at a time.

    A column of lists holds ideas, each a link to its row in the section's first listing.
    """

    title: str
    caption: str
    rows: pl.DataFrame


@dataclass(frozen=True)
class Remark:
    text: str
    command: str | None = None
    """The lexstore command that adds what is missing."""


@dataclass(frozen=True)
class Heading:
    title: str
    detail: str


Block = Chart | Table | Listing | Remark | Heading


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def timestamp(row: dict[str, Any]) -> str:
    return f"{row['created_at']:%Y-%m-%d %H:%M} UTC"


def older_runs(count: int, table: str) -> list[Block]:
    return [Remark(f"Not shown: {plural(count, 'older run')}. The table {table} lists them all.")] if count else []


def outdated(run_digest: int, store_digest: int, command: str) -> list[Block]:
    return (
        [] if run_digest == store_digest else [Remark("The store has changed since this run. To repeat it:", command)]
    )
