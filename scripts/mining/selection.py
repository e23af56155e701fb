"""Decide which readings of a split are compounds: loosely for counting, and strictly for citing."""

import polars as pl

LOOSE_SCORE = 0.2
STRICT_SCORE = 2.2
CONCRETE = [
    f"noun.{name}" for name in ("animal", "artifact", "body", "food", "object", "phenomenon", "plant", "substance")
]


def both(name: str) -> list[pl.Expr]:
    return [pl.col(f"left_{name}"), pl.col(f"right_{name}")]


def weaker(name: str) -> pl.Expr:
    return pl.min_horizontal(both(name))


def log_odds() -> pl.Expr:
    """The weights are those of a logistic regression on model-labelled readings, rounded."""
    return (
        0.37 * weaker("fit").clip(upper_bound=5)
        + 0.14 * pl.max_horizontal(both("fit")).clip(upper_bound=6)
        + 0.38 * weaker("support").log1p()
        + 0.31 * weaker("record").clip(upper_bound=4)
        + 1.04 * weaker("posterior")
        + 0.50 * weaker("trust").clip(upper_bound=1.5)
        + 0.06 * weaker("popularity").log1p()
        + 1.03 * weaker("share").sqrt()
        - 0.60 * pl.sum_horizontal(rank > 1 for rank in both("sense_rank"))
        - 0.12 * pl.sum_horizontal(pos == "verb" for pos in both("pos"))
        + 0.11 * pl.any_horizontal(both("is_kind"))
        + 0.29 * pl.col("category").is_in(CONCRETE)
        + 2.01 * pl.col("reliability")
        + 0.52 * pl.col("key").str.contains(r"\p{Han}")
        - 4.77
    )


def score_readings(readings: pl.DataFrame, synsets: pl.DataFrame) -> pl.DataFrame:
    """Keep the best split of each sense of a form, with `score`, the log odds that it is right."""
    # Where a language seldom joins words in some way, most splits of that kind are chance and fit badly.
    reliability = (((weaker("fit") > 2).sum() + 1) / (pl.len() + 5)).over("language", "joint")
    return (
        readings.join(synsets.select("synset", "word", "pos", "category", "popularity"), on="synset")
        .with_columns(reliability=reliability)
        .with_columns(score=log_odds().round(3))
        .sort("language", "key", "synset", -pl.col("score"), "split")
        .unique(["language", "key", "synset"], keep="first", maintain_order=True)
    )


def is_citable(least_score: float = STRICT_SCORE) -> pl.Expr:
    repeats_idea = pl.any_horizontal(*both("is_synonym"), *(word == pl.col("word") for word in both("word")))
    synonym_pair = (pl.col("left_word") == pl.col("right_word")) | (pl.col("part_cosine") > 0.7)
    return (pl.col("score") >= least_score) & ~repeats_idea & ~synonym_pair


def head_side() -> pl.Expr:
    """The part that the idea is a kind of, else the only one with its part of speech, else the language's usual one."""
    left_kind, right_kind = both("is_kind")
    left_pos, right_pos = (pos == pl.col("pos") for pos in both("pos"))
    return (
        pl.when(left_kind != right_kind)
        .then(pl.when(left_kind).then(pl.lit("left")).otherwise(pl.lit("right")))
        .when(left_pos != right_pos)
        .then(pl.when(left_pos).then(pl.lit("left")).otherwise(pl.lit("right")))
        .otherwise("usual_head")
    )
