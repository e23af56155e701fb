"""Decide which readings of a split are compounds: loosely for counting, and strictly for citing."""

import polars as pl

LOOSE_SCORE = -1.0
STRICT_SCORE = 1.6


def both(name: str) -> list[pl.Expr]:
    return [pl.col(f"left_{name}"), pl.col(f"right_{name}")]


def score_readings(readings: pl.DataFrame, synsets: pl.DataFrame) -> pl.DataFrame:
    """Keep the best split of each sense of a form, with `score`, the log odds that it is right."""
    weaker_fit = pl.min_horizontal(both("fit"))
    return (
        readings.join(synsets.select("synset", "word", "pos", "category", "lemmas", "popularity"), on="synset")
        .sort("split")
        .with_columns(reliability=(((weaker_fit > 2).sum() + 1) / (pl.len() + 5)).over("language", "joint"))
        .with_columns(
            score=0.8 * weaker_fit.clip(upper_bound=4)
            + 0.2 * pl.max_horizontal(both("fit")).clip(upper_bound=5)
            + 2 * pl.min_horizontal(both("posterior"))
            + pl.min_horizontal(both("prior"))
            + 3 * pl.col("reliability")
            + pl.col("trust").clip(upper_bound=1.2)
            - 1.0 * (pl.col("pos") != "noun")
            - 5.5
        )
        .sort("language", "key", "synset", -pl.col("score"), "split")
        .unique(["language", "key", "synset"], keep="first", maintain_order=True)
    )


def is_citable() -> pl.Expr:
    repeats_idea = pl.any_horizontal(*both("is_synonym"), *(word == pl.col("word") for word in both("word")))
    synonym_pair = (pl.col("left_word") == pl.col("right_word")) | (pl.col("part_cosine") > 0.7)
    return (pl.col("score") >= STRICT_SCORE) & ~repeats_idea & ~synonym_pair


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
