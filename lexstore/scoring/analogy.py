"""Analogy: an idea may be said as the ideas nearest to it in meaning have been."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexstore.arrays import Floats, Ints, top_columns, unit_rows
from lexstore.models.compounds import Vectors
from lexstore.scoring.evidence import blocks, sums
from lexstore.scoring.precedents import ROLES

NEIGHBOURS = 20
SHARPNESS = 10.0
"""How steeply a nearer neighbour counts for more."""


def analogies(
    uses: pl.DataFrame, vectors: Vectors, idea_vectors: Floats, pos: list[str], ideas: Ints
) -> dict[str, csr_array]:
    """For each role, the share of the neighbours of each of `ideas` (row) that use each part (column) in it."""
    size = len(idea_vectors)
    words = uses.select("word", "pos").unique(maintain_order=True).filter(pl.col("word").is_in(vectors.words.implode()))
    if words.is_empty():
        return {role: csr_array((size, size), dtype=np.float32) for role in ROLES}
    known, own = unit_rows(vectors[words["word"]]), unit_rows(idea_vectors)
    ideas = ideas[own[ideas].any(axis=1)]
    nearest, weights = [], []
    for run in blocks(ideas, len(known)):
        cosines = own[run] @ known.T
        nearest.append(top_columns(cosines, NEIGHBOURS))
        weights.append(np.take_along_axis(cosines, nearest[-1], 1))
    columns, cosines = np.vstack(nearest), np.vstack(weights)
    asked = np.array(pos)[ideas, None]
    # The idea's own word is no analogy, and neither is a verb for a noun.
    counts = (cosines < 0.999) & ((asked == "") | (asked == words["pos"].to_numpy()[columns]))
    shares = counts * np.exp(SHARPNESS * cosines)
    # A neighbour at a cosine of one half stands for all that is unknown, so that far neighbours say little.
    shares /= shares.sum(axis=1, keepdims=True) + np.exp(SHARPNESS / 2)
    neighbours = sums(np.repeat(ideas, columns.shape[1]), columns.ravel(), shares.ravel(), (size, len(known)))
    numbered = uses.join(words.with_row_index(), ["word", "pos"])
    by_role = {role: numbered.filter(role=role).select("index", "part", "share") for role in ROLES}
    return {
        role: neighbours
        @ sums(rows["index"].to_numpy(), rows["part"].to_numpy(), rows["share"].to_numpy(), (len(known), size))
        for role, rows in by_role.items()
    }
