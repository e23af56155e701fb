"""Makes the rows that are regressed, and accounts for the words that are left out."""

from collections.abc import Callable, Collection, Iterable

import polars as pl

from lexstore.analysis.attrition import Attrition
from lexstore.analysis.gam.formula import Variable
from lexstore.analysis.gam.terms import Term, is_constant
from lexstore.analysis.item_columns import LOGGED, applied
from lexstore.errors import LexstoreError
from lexstore.formatting import attrition_lines

FROM_LATENCIES = ("rt", "error_rate", "accuracy")


def word_columns(compounds: pl.DataFrame) -> pl.DataFrame:
    """The rows of `latency_items.sql`, with the columns that the default formula has."""
    words = compounds.drop("dataset").rename({"frequency": "raw_frequency"})
    logged = {name: pl.col(raw).log1p() for name, raw in LOGGED.items()}
    if words["raw_frequency"].is_null().all():
        logged["frequency"] = pl.lit(0.0)
    return words.with_columns(accuracy=1 - pl.col("error_rate"), **logged)


def accurate_words(words: pl.DataFrame, limit: float) -> pl.Series:
    # A rate that was a percentage may be a hair above the limit that it equals.
    return words.filter(pl.col("error_rate").fill_null(0) <= limit + 1e-12)["word"]


def complete_items(items: pl.DataFrame, needed: Iterable[str], attrition: Attrition) -> pl.DataFrame:
    """A word that lacks a value is left out of every regression, so that their AICs compare."""
    for column in dict.fromkeys(needed):
        values = items[column]
        missing = ~values.is_finite().fill_null(False) if values.dtype.is_numeric() else values.is_null()
        attrition.drop(items["word"].filter(missing), f"no value for {column}")
    require_words(attrition)
    return items.filter(pl.col("word").is_in(attrition.words.implode()))


def require_words(attrition: Attrition) -> None:
    if not len(attrition.words):
        raise LexstoreError("\n".join(["No compound is left to regress.", *attrition_lines(attrition.table)]))


def with_response(items: pl.DataFrame, column: str, transform: str | None) -> pl.DataFrame:
    values = items[column]
    if not values.dtype.is_numeric():
        raise LexstoreError(f"The response {column} is not a number.")
    if transform == "inverse" and min(values) <= 0:
        raise LexstoreError(f"The inverse transform is for times, and {column} has values of 0 or less.")
    if transform == "log":
        values = applied(Variable(LOGGED.get(column, column), "log"), items)
    response = -1000 / values if transform == "inverse" else values.cast(pl.Float64)
    if len(words := items["word"].unique()) > 1 and is_constant(response):
        raise LexstoreError(f"The values of {column} do not vary among these {len(words):,} words.")
    return items.select("model", "fit", "word", response.alias("response"), pl.exclude("model", "fit", "word"))


def require_values(terms: Iterable[Term], items: pl.DataFrame, origin: Callable[[str], str]) -> None:
    for term in terms:
        for column in map(origin, term.variables):
            if items[column].is_null().all():
                raise term.refusal(f"none of these words has a value for {column}.")


def require_variation(terms: Iterable[Term], items: pl.DataFrame, measures: Collection[str]) -> None:
    """One model's measure may be constant where another's is not, so the `measures` are left to the fit."""
    for term in terms:
        for name in term.variables:
            if name not in measures and is_constant(items[name]):
                raise term.refusal(f"{name} does not vary among these words.")
