"""Finds the measures of `norms` that the user names as covariates."""

import re
from collections.abc import Collection, Sequence
from itertools import count

import polars as pl

from lexstore.errors import LexstoreError, require_one_of

R_KEYWORDS = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL"}
R_KEYWORDS |= {"Inf", "NaN", "NA"}


def with_covariates(
    words: pl.DataFrame, norms: pl.DataFrame, named: Sequence[str], dataset: str, reserved: Collection[str]
) -> tuple[pl.DataFrame, list[str]]:
    """Adds a column for each `measure`, `dataset:measure` or `log(measure)`, and gives the columns' names."""
    columns = []
    for written in dict.fromkeys(named):
        logged = None if written in norms["measure"] else re.fullmatch(r"log\((.+)\)", written)
        values = _values(norms, logged[1].strip() if logged else written, dataset)
        if logged:
            if (values["value"] < 0).any():
                raise LexstoreError(f"The covariate {written} is ln(1 + x), and the measure has negative values.")
            values = values.with_columns(pl.col("value").log1p())
        columns.append(_name_for_r(written, {*words.columns, *reserved, *R_KEYWORDS}))
        words = words.join(values.select("word", pl.col("value").alias(columns[-1])), "word", "left")
    return words, columns


def _values(norms: pl.DataFrame, name: str, dataset: str) -> pl.DataFrame:
    found = norms.filter((pl.col("measure") == name) | (pl.col("dataset") + ":" + pl.col("measure") == name))
    if not found.height:
        require_one_of("measure in norms called", name, norms["measure"].unique().sort())
    datasets = found["dataset"].unique().sort()
    if len(datasets) > 1 and dataset not in datasets:
        raise LexstoreError(f"Several data sets have {name}. Write {' or '.join(datasets + ':' + name)}.")
    chosen = found if len(datasets) == 1 else found.filter(dataset=dataset)
    return chosen.filter(pl.col("value").is_finite()).group_by("word").agg(pl.col("value").mean())


def _name_for_r(written: str, taken: Collection[str]) -> str:
    """A name that a formula can hold as it is, so that no heading is ever run as R."""
    plain = "_".join(re.findall(r"[A-Za-z0-9]+", written))
    plain = plain if plain[:1].isalpha() else f"covariate_{plain}".rstrip("_")
    names = (plain if number == 1 else f"{plain}_{number}" for number in count(1))
    return next(name for name in names if name not in taken)
