"""Reads the user's lists of candidate stimuli."""

from collections.abc import Sequence
from contextlib import suppress

import polars as pl

from lexstore.errors import SourceError
from lexstore.models.compounds import PARTS
from lexstore.sources.header import Column
from lexstore.sources.source import Source
from lexstore.sources.tables import LINE, OTHER, PERCENT_SIGN, read_whole, require_filled

MAX_STIMULI = 100_000
WORD = Column("word", headings=("word", "compound", "stim", "stimulus"))
PART_COLUMNS = [
    Column("left_word", required=True, headings=("left_word", "left", "modifier", "c1")),
    Column("right_word", required=True, headings=("right_word", "right", "head", "c2")),
]
NAMES = ["word", *PARTS]
EITHER = Column("word or left_word", required=True, headings=WORD.headings + PART_COLUMNS[0].headings)
"""What a table of stimuli must have. In a plain list without a header, it is the only column."""


def read_pairs(source: Source) -> pl.DataFrame:
    """Pairs, with the table's other columns."""
    rows = read_whole(source, PART_COLUMNS, MAX_STIMULI, others=True)
    require_filled(rows, PART_COLUMNS, source)
    return rows


def with_plain_headings(rows: pl.DataFrame) -> pl.DataFrame:
    """The user's other columns keep their prefix only where one of ours has their name."""
    theirs = {name: name.removeprefix(OTHER) for name in rows.columns if name.startswith(OTHER)}
    return rows.rename({name: plain for name, plain in theirs.items() if plain not in rows.columns})


def read_stimuli(source: Source, by: str, measures: Sequence[str]) -> pl.DataFrame:
    """Words or pairs, with those of the named columns that the table has, and its other columns.

    Each of NAMES is there, if only as nulls.
    """
    names = [EITHER, WORD, *(Column(part.name, headings=part.headings) for part in PART_COLUMNS)]

    def read(by_is_number: bool) -> pl.DataFrame:
        wanted = {by: by_is_number} | dict.fromkeys(measures, True)
        columns = [Column(name, number) for name, number in wanted.items() if name not in NAMES]
        rows = read_whole(source, [*names, *columns], MAX_STIMULI, others=True)
        rows = rows.drop(pl.selectors.starts_with(PERCENT_SIGN))
        return rows.drop(EITHER.name) if {"word", "left_word"} & {*rows.columns} else rows.rename({EITHER.name: "word"})

    rows = read(by_is_number=False)
    if by in rows.columns and rows[by].drop_nulls().n_unique() > 2:
        with suppress(SourceError):  # Then it is text, and is refused for having too many values.
            rows = read(by_is_number=True)
    has_parts = set(PARTS) <= set(rows.columns)
    if not has_parts and "word" not in rows.columns:
        raise SourceError(source, "it needs a column word, or the columns left_word and right_word.")
    if not has_parts:
        rows = rows.with_columns(pl.lit(None, pl.String).alias(part) for part in PARTS)
    rows = rows if "word" in rows.columns else rows.with_columns(word=pl.lit(None, pl.String))
    named = pl.coalesce("word", pl.col("left_word") + pl.col("right_word"))
    require_filled(rows.select(LINE, named.alias("the word or pair")), [Column("the word or pair")], source)
    return rows
