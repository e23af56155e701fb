"""Keeps the candidate stimuli that can be matched, and says what is left out."""

from collections.abc import Sequence

import polars as pl

from lexstore.errors import LexstoreError, first_few, note, option
from lexstore.models.compounds import PARTS

LABEL = pl.coalesce("word", pl.format("{} + {}", "left_word", "right_word"))


def usable_items(rows: pl.DataFrame, needed: Sequence[str], capped: bool) -> pl.DataFrame:
    """Each item once, and only those that have every needed measure."""
    rows = rows.filter(pl.struct(LABEL.alias("the item"), *map(pl.selectors.by_name, needed)).is_first_distinct())
    if len(repeated := _labels(rows.filter(LABEL.is_duplicated())).unique(maintain_order=True)):
        raise LexstoreError(
            f"{len(repeated):,} items have several rows that differ ({first_few(repeated, 3)}). Keep one row for each."
        )
    for name in needed:
        present = rows[name].is_finite().fill_null(False) if rows[name].dtype.is_float() else rows[name].is_not_null()
        if not present.any():
            raise LexstoreError(f"None of the items has a value of {name}.")
        if len(lacking := _labels(rows.filter(~present))):
            note(f"Items left out for want of {name}: {len(lacking):,} ({first_few(lacking, 3)}).")
        rows = rows.filter(present)
    if capped and len(unsplit := _labels(rows.filter(pl.any_horizontal(pl.col(PARTS).is_null())))):
        note(
            f"Words that {option('max_uses')} cannot count, as their constituents are unknown: {len(unsplit):,} "
            f"({first_few(unsplit, 3)}). Give them a left_word and a right_word."
        )
    return rows


def measure_values(values: pl.Series, written: str) -> pl.Series:
    """A measure as the user wrote it: the column itself, or `log(name)`, which is ln(1 + x)."""
    if not values.dtype.is_numeric() and values.dtype != pl.Boolean:
        raise LexstoreError(f"Items cannot be matched on {values.name}, which is not a number. Code it as 0 and 1.")
    values, is_logged = values.cast(pl.Float64), written != values.name
    if is_logged and (values < 0).any():
        raise LexstoreError(f"{written} cannot be computed, as {values.name} has values below 0.")
    return (values.log1p() if is_logged else values).alias(written)


def _labels(rows: pl.DataFrame) -> pl.Series:
    return rows.select(LABEL).to_series()
