"""Turns each word's outcomes into accuracies, their spread, and paired differences between models.

A row of `held_out` is a held-out word under one model in one split. A row of `counts` holds `n` and `hits`
for one model, split, part, subset and length. `subset` is null without a breakdown.
"""

from typing import get_args

import numpy as np
import polars as pl
from scipy.special import ndtri, stdtrit

from lexstore.analysis.splits import relatives
from lexstore.analysis.trials import SplitResults
from lexstore.arrays import Mask
from lexstore.choices import Breakdown
from lexstore.models.compounds import Compounds

COLUMN_BREAKDOWNS = ("length", "pos")
BREAKDOWNS = get_args(Breakdown)
PARTS = pl.Enum(["train", "test"])
CONFIDENCE = 0.95


def word_rows(compounds: Compounds, splits: Mask, by: str | None) -> pl.DataFrame:
    """One row a compound in a split, in the order of an Outcome's arrays."""
    left, right = compounds.pairs.left, compounds.pairs.right
    fewest = np.concatenate([np.minimum(relatives(left, split), relatives(right, split)) for split in splits])
    rows = pl.concat([compounds.table.select("word", *COLUMN_BREAKDOWNS)] * len(splits)).with_columns(
        repeat=np.repeat(np.arange(1, len(splits) + 1, dtype=np.int32), len(compounds)),
        part=pl.Series(PARTS.categories, dtype=PARTS).gather(splits.ravel().astype(np.uint8)),
        hermit=fewest == 0,
        # Each band of sizes is named by its least: 0, 1, 2, 4, 8 and so on.
        family_size=2 ** np.frexp(fewest)[1] // 2,
    )
    return rows.select("repeat", "part", "word", "length", subset=pl.col(by) if by else pl.lit(None, pl.String))


def tabulate(words: pl.DataFrame, model: pl.Expr, outcome: SplitResults) -> tuple[pl.DataFrame, pl.DataFrame]:
    """One model's `counts` and `held_out`."""
    rows = words.with_columns(hit=outcome.hits.ravel(), rank=outcome.ranks.ravel())
    counts = rows.group_by("repeat", "part", "subset", "length").agg(n=pl.len(), hits=pl.col("hit").sum())
    held_out = rows.with_columns(novel_rank=outcome.novel_ranks.ravel()).filter(part="test").drop("part", "hit")
    return (
        counts.sort("repeat", "part", "subset", "length").select(model, pl.all(), rivals=outcome.hits.shape[1]),
        held_out.select(model, pl.all()),
    )


def _by_split(counts: pl.DataFrame) -> pl.DataFrame:
    return counts.group_by("subset", "model", "part", "repeat", maintain_order=True).agg(
        pl.col("n").sum(), pl.col("rivals").first(), accuracy=pl.col("hits").sum() / pl.col("n").sum()
    )


def accuracies(counts: pl.DataFrame, held_out: pl.DataFrame) -> pl.DataFrame:
    """Means over the splits in which a subset has words."""
    keys = ["subset", "model", "part"]
    ranks = held_out.group_by("subset", "model", "repeat").agg(
        part=pl.lit("test", PARTS),
        top10=(pl.col("rank") <= 10).mean(),
        median_rank=pl.col("rank").median(),
        novel_accuracy=(pl.col("novel_rank") == 1).mean(),
    )
    return (
        _by_split(counts)
        .join(ranks, [*keys, "repeat"], "left", nulls_equal=True, maintain_order="left")
        .group_by(keys)
        .agg(
            pl.col("n").mean(),
            pl.col("rivals").first(),
            pl.col("accuracy").mean(),
            pl.col("accuracy").std().alias("sd"),
            pl.col("top10", "median_rank", "novel_accuracy").mean(),
        )
        .sort(keys)
    )


def differences(counts: pl.DataFrame, held_out: pl.DataFrame) -> pl.DataFrame:
    """`model` minus `other` on the same splits, with a confidence interval for the held-out part."""
    keys = ["subset", "model", "other", "part"]
    gap = pl.col("gap")
    over_splits = (
        _paired(_by_split(counts), "accuracy", ["subset", "part", "repeat"])
        .group_by(keys)
        .agg(difference=gap.mean(), sd=gap.std(), wins=(gap > 0).sum(), splits=pl.len(), n=pl.col("n").mean())
    )
    trained = over_splits.filter(part="train").select(*keys[:3], trained="n")
    quantile = (1 + CONFIDENCE) / 2
    hits = held_out.with_columns(hit=(pl.col("rank") == 1).cast(pl.Float64), part=pl.lit("test", PARTS))
    if counts["repeat"].n_unique() > 1:
        # Splits share most of their training words, which Nadeau and Bengio's (2003) second term allows for.
        errors = over_splits.join(trained, keys[:3], nulls_equal=True).select(
            *keys, error=pl.col("sd") * (1 / pl.col("splits") + pl.col("n") / pl.col("trained")).sqrt(), cases="splits"
        )
    else:
        errors = _paired(hits, "hit", ["word"]).group_by(keys).agg(error=gap.std() / pl.len().sqrt(), cases=pl.len())
    errors = errors.filter(pl.col("part") == "test", pl.col("error") > 1e-12)
    margin = errors["error"] * stdtrit(errors["cases"].to_numpy() - 1.0, quantile)
    errors = errors.select(*keys, margin=margin)
    # Where the gap does not vary, an interval of no width would claim too much. The words of one split give one.
    unvaried = hits.join(_without_interval(over_splits, errors, keys), ["subset", "model"], "semi", nulls_equal=True)
    by_words = (
        _paired(unvaried, "hit", ["repeat", "word"]).group_by(keys).agg(margin=ndtri(quantile) * _word_error(gap))
    )
    errors = pl.concat([errors, by_words]).unique(keys, keep="first")
    low, high = pl.col("difference") - pl.col("margin"), pl.col("difference") + pl.col("margin")
    return (
        over_splits.join(errors, keys, "left", nulls_equal=True)
        .select(*keys, "difference", "sd", "wins", "splits", low=low.clip(-1, 1), high=high.clip(-1, 1))
        .sort(keys)
    )


def _without_interval(over_splits: pl.DataFrame, errors: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """Each `subset` and `model` that is on either side of a held-out difference that `errors` lacks."""
    lacking = over_splits.filter(part="test").join(errors, keys, "anti", nulls_equal=True)
    return pl.concat([lacking.select("subset", "model"), lacking.select("subset", model="other")])


def _word_error(gap: pl.Expr) -> pl.Expr:
    """The standard error of paired proportions in an average split, with Agresti and Min's (2005) added counts."""
    splits = pl.col("repeat").n_unique()
    words, discordant, lead = pl.len() / splits + 2, gap.abs().sum() / splits + 1, gap.sum() / splits
    return (discordant - lead**2 / words).sqrt() / words


def _paired(rows: pl.DataFrame, value: str, on: list[str]) -> pl.DataFrame:
    others = rows.select(*on, other="model", theirs=value)
    return (
        rows.join(others, on, nulls_equal=True, maintain_order="left")
        .filter(pl.col("model") > pl.col("other"))
        .with_columns(gap=pl.col(value) - pl.col("theirs"))
    )
