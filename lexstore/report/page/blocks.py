"""The pieces that a page is made of. All their strings are plain text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import polars as pl
from matplotlib.axes import Axes

from lexstore.report.page.wording import plural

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
class Detail:
    """What a listing's row shows once it is opened. The first column names that row."""

    title: str
    rows: pl.DataFrame
    as_facts: bool = False
    """For one row each, which is shown as a list of its headings and values."""


@dataclass(frozen=True)
class Listing:
    """Any number of rows, which the page's script searches, sorts and shows a page at a time.

    A column of lists holds words, each a link to its family in the section's first listing.
    """

    name: str
    """Stands for it in the page's address."""
    title: str
    caption: str
    rows: pl.DataFrame
    details: Sequence[Detail] = ()
    by_position: bool = False
    """Whether a word has a left and a right family, as in the study, and not one, as in a vocabulary."""
    prints_whole: bool = False
    """Whether a printout of the report has all its rows, and not only the page on the screen."""
    navigation: str | None = None
    """Its own link in the navigation, if any."""


@dataclass(frozen=True)
class Glossary:
    title: str
    terms: Sequence[tuple[str, str]]
    folded: bool = True


@dataclass(frozen=True)
class Counts:
    counts: Mapping[str, int]


@dataclass(frozen=True)
class Remark:
    text: str
    command: Sequence[str] = ()
    """The arguments of a lexstore command that the text leads up to."""
    folded: bool = False


@dataclass(frozen=True)
class Heading:
    title: str
    detail: str


Block = Chart | Table | Listing | Glossary | Counts | Remark | Heading


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


def older_runs(count: int, table: str) -> list[Block]:
    return [Remark(f"Not shown: {plural(count, 'older run')}. The table {table} lists them all.")] if count else []
