"""Matches the items of two conditions pair by pair, and says how well the result is balanced."""

from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csc_array

from lexstore.analysis.assignment import Assignment
from lexstore.arrays import Floats, Ints, Mask
from lexstore.errors import LexstoreError, first_few, option

BALANCED = 0.1
"""The standardised difference under which two groups count as balanced (Austin 2009)."""
MAX_ATTEMPTS = 4
CONDITION = "condition"


def conditions_of(values: pl.Series, by: str) -> pl.Series:
    """Each item's condition, as an enum of two: a column's two values, or its lowest and highest thirds."""
    distinct = values.drop_nulls().unique().sort()
    if len(distinct) == 2:
        labels = [f"{value:.15g}" if isinstance(value, float) else str(value) for value in distinct]
        return values.replace_strict(distinct, labels, return_dtype=pl.Enum(labels)).alias(CONDITION)
    if len(distinct) < 2 or not values.dtype.is_numeric():
        raise LexstoreError(
            f"{option('by')} needs a column of numbers or of two values, "
            f"but {by} has {len(distinct):,}: {first_few(distinct) or 'it is empty'}."
        )
    value = pl.lit(values)
    low, high = value.quantile(1 / 3, "lower"), value.quantile(2 / 3, "higher")
    # A value so common that it ends both thirds is the middle, unless nothing lies beyond it.
    is_low = (value < low) | ((value == low) & ((low < high) | (low == value.min())))
    is_high = (value > high) | ((value == high) & ((low < high) | (high == value.max())))
    label = pl.when(is_low).then(pl.lit("low")).when(is_high).then(pl.lit("high"))
    return pl.select(label.cast(pl.Enum(["low", "high"])).alias(CONDITION)).to_series()


def matched_pairs(measures: Floats, is_second: Mask, count: int, parts: pl.DataFrame, max_uses: int | None) -> Ints:
    """Rows of a first and a second item. `parts` has each item's constituents, which may be null."""
    spreads = measures.std(axis=0)
    scores = (measures - measures.mean(axis=0)) / np.where(spreads > 0, spreads, 1)
    uses = _uses(parts) if max_uses else csc_array((0, len(scores)))
    assignment = Assignment(scores, is_second, count, uses, np.full(uses.shape[0], max_uses or 0, float))
    # The spread of the chosen items is known only afterwards, so the limits follow from the attempt before.
    attempts: list[tuple[float, Ints]] = []
    limits = np.ptp(scores, axis=0)
    for attempt in range(1, MAX_ATTEMPTS + 1):
        pairs = assignment.solve(limits)
        if len(pairs) < count:
            return min(attempts, key=lambda tried: tried[0])[1] if attempts else pairs
        first, second = scores[pairs.T]
        attempts.append((float(np.abs(standardised_differences(first, second)).max()), pairs))
        if attempts[-1][0] < BALANCED or (
            attempt > 1 and (np.abs((first - second).mean(axis=0)) > limits + 1e-6).any()
        ):
            break
        limits = 0.85**attempt * BALANCED * _pooled_sd(first, second)
    return min(attempts, key=lambda tried: tried[0])[1]


def _uses(parts: pl.DataFrame) -> Any:
    """How often each item has each constituent, in either position."""
    uses = parts.with_row_index("item").unpivot(index="item").drop_nulls()
    constituents = uses["value"].rank("dense").to_numpy() - 1
    shape = uses["value"].n_unique(), parts.height
    return csc_array((np.ones(uses.height), (constituents, uses["item"].to_numpy())), shape)


def _sd(values: Floats) -> Floats:
    return values.std(axis=0, ddof=int(len(values) > 1))


def _pooled_sd(first: Floats, second: Floats) -> Floats:
    return np.sqrt((_sd(first) ** 2 + _sd(second) ** 2) / 2)


def standardised_differences(first: Floats, second: Floats) -> Floats:
    """The difference of the means, second minus first, over the groups' pooled standard deviation."""
    differences = second.mean(axis=0) - first.mean(axis=0)
    alike = np.abs(differences) <= 1e-12 * np.abs(first).max(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(alike, 0, differences / _pooled_sd(first, second))


def balance_table(measures: pl.DataFrame, conditions: pl.Series, pairs: Ints) -> pl.DataFrame:
    """One row a measure: each condition's chosen items, and the standardised difference before and after."""
    values, is_second = measures.cast(pl.Float64).to_numpy(), conditions.to_physical().to_numpy() == 1
    columns: dict[str, Any] = {"measure": measures.columns}
    for side, rows in zip(("first", "second"), pairs.T, strict=True):
        columns |= {f"{side}_mean": values[rows].mean(axis=0), f"{side}_sd": _sd(values[rows])}
    return pl.DataFrame(columns).with_columns(
        standardised_difference=standardised_differences(*values[pairs.T]),
        before_matching=standardised_differences(values[~is_second], values[is_second]),
    )
