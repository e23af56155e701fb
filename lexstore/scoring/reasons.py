"""Puts scored triples into the user's own glosses, with the reasons behind their qualities."""

import numpy as np
import polars as pl

from lexstore.arrays import Floats
from lexstore.scoring.scorer import Reasons

IN_GLOSS = "in its gloss"
NOTICEABLE = 0.5
"""A flaw is named when it applies at least this far."""


def with_reasons(rows: pl.DataFrame, why: Reasons, links: pl.DataFrame, glosses: pl.Series, head: str) -> pl.DataFrame:
    def number(values: Floats | None) -> pl.Expr:
        return (pl.lit(None) if values is None else pl.lit(pl.Series(values))).cast(pl.Float64)

    used = pl.concat(rows.select("idea", part=side) for side in ("modifier", "head")).unique().cast(pl.Int32)
    strongest = _strongest_links(links.join(used, ["idea", "part"], "semi"))
    sides = {"modifier": why.modifier_cue, "head": why.head_cue}
    left, right = sides if head == "right" else reversed(sides)

    def link(side: str) -> pl.Series:
        wanted = rows.select(pl.col("idea").cast(pl.Int32), part=pl.col(side).cast(pl.Int32))
        return wanted.join(strongest, ["idea", "part"], "left", maintain_order="left")["link"]

    rivals = pl.Series(np.full(rows.height, -1) if why.rival is None else why.rival).replace(-1, None)
    rows = rows.with_columns(
        idea=glosses.gather(rows["idea"]),
        left_word=glosses.gather(rows[left]),
        right_word=glosses.gather(rows[right]),
        share=number(why.share),
        rival=glosses.gather(rivals),
        left_cue=number(sides[left]),
        right_cue=number(sides[right]),
        left_link=link(left),
        right_link=link(right),
        shape=number(why.shape),
        flaws=_flaw_names(why),
    )
    # A gloss that spells its own compound is taken at its word.
    spelled = (pl.col("left_link") == IN_GLOSS) & (pl.col("right_link") == IN_GLOSS) & (pl.col("quality") == 1)
    return rows.with_columns(
        shape=pl.when(spelled).then(1.0).otherwise("shape"), flaws=pl.when(spelled).then(None).otherwise("flaws")
    ).select("idea", "left_word", "right_word", pl.exclude("idea", "left_word", "right_word", *sides))


def _strongest_links(links: pl.DataFrame) -> pl.DataFrame:
    term, relation, text = pl.col("term"), pl.col("relation"), pl.col("text")
    said = (
        pl.when(relation == "Gloss")
        .then(pl.lit(IN_GLOSS))
        .when(relation == "Segmentation")
        .then(pl.format("{} is made of {}", term, text))
        .when("defines")
        .then(pl.format("{}: {}", term, text))
        .when("forward")
        .then(pl.format("{} {} {}", term, relation, text))
        .otherwise(pl.format("{} {} {}", text, relation, term))
    )
    weight = pl.col("weight") * (1 + 2 * pl.col("names_kind").sign()) / pl.col("content_words")
    strength = pl.when(relation == "Gloss").then(np.inf).otherwise(weight)
    best = links.filter(strength == strength.max().over("idea", "part"))
    best = best.filter(pl.col("forward") == pl.col("forward").max().over("idea", "part"))
    return best.with_columns(link=said).group_by("idea", "part").agg(pl.col("link").min())


def _flaw_names(why: Reasons) -> pl.Expr:
    if not why.flaws:
        return pl.lit(None, pl.String)
    named = (
        pl.when(pl.lit(pl.Series(extent >= NOTICEABLE))).then(pl.lit(name.replace("_", " ")))
        for name, extent in why.flaws.items()
    )
    return pl.concat_str(named, separator=", ", ignore_nulls=True).replace("", None)
