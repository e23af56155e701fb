"""Reads a pool that the user gives, and takes it as given."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from lexstore.errors import counted, note
from lexstore.sources.header import Column
from lexstore.sources.source import Source, Tally
from lexstore.sources.tables import read_whole, require_filled
from lexstore.vocabulary.constraints import WORDS

MAX_POOL_ROWS = 10_000_000
COLUMNS = [*(Column(name, required=True) for name in WORDS), Column("quality", number=True, required=True)]


@dataclass(frozen=True)
class OwnPool:
    rows: pl.DataFrame
    origin: str
    """The query, the file or the saved frame from which a later search reads it again."""
    is_unsaved: bool = False
    """Whether it is a frame that the store has yet to keep."""


def read_pool(source: Source) -> pl.DataFrame:
    rows = read_whole(source, COLUMNS, MAX_POOL_ROWS)
    require_filled(rows, COLUMNS, source)
    return rows.group_by(WORDS).agg(pl.col("quality").max())


def pool_words(rows: pl.DataFrame) -> list[str]:
    return pl.concat(rows[name] for name in WORDS).unique().sort().to_list()


def usable(rows: pl.DataFrame, glosses: Sequence[str]) -> pl.DataFrame:
    """The rows that could stand in a legal vocabulary of these ideas. The others are counted aloud."""
    idea, left, right = map(pl.col, WORDS)
    tally = Tally()
    listed = pl.all_horizontal(pl.col(WORDS).is_in(pl.Series(glosses).implode()))
    rows = tally.keep(rows, listed, "a word that is not among the ideas")
    rows = tally.keep(rows, (left != right) & (idea != left) & (idea != right), "the same word twice")
    for reason, count in tally.skipped.items():
        note(
            counted(
                count,
                f"row of the pool has {reason}, and was left out.",
                f"rows of the pool have {reason}, and were left out.",
            )
        )
    return rows
