"""Lets a scorer of the user's own give the candidates their qualities."""

import numpy as np
import polars as pl

from lexstore.errors import LexstoreError
from lexstore.models.compounds import Vectors, positions
from lexstore.vocabulary.own_scorer import OwnScorer

VECTORS = {"idea_vector": "idea", "left_vector": "left_word", "right_vector": "right_word"}


def rescored(rows: pl.DataFrame, scorer: OwnScorer, ideas: Vectors) -> pl.DataFrame:
    """A pair whose quality is NaN is dropped. `shape` and `flaws` are of the quality that was replaced, so they go."""
    if rows.is_empty():
        return rows
    given = rows.with_columns(pl.Series(name, ideas[rows[column]]) for name, column in VECTORS.items())
    answer = (scorer.score if hasattr(scorer, "score") else scorer)(given)
    try:
        qualities = np.asarray(answer, np.float64)
    except (TypeError, ValueError) as error:
        raise LexstoreError(f"Your scorer must give numbers, one for each candidate: {error}") from error
    if qualities.shape != (rows.height,) or np.isinf(qualities).any():
        raise LexstoreError(
            f"Your scorer must give one finite number or NaN for each of the {rows.height:,} candidates, "
            f"and gave the shape {qualities.shape}."
        )
    rows = rows.with_columns(quality=qualities, shape=pl.lit(None, pl.Float64), flaws=pl.lit(None, pl.String))
    rows = rows.filter(pl.col("quality").is_not_nan())
    return rows.sort(pl.lit(pl.Series(positions(rows["idea"], ideas.words))), -pl.col("quality"), maintain_order=True)
