"""Finds the words nearest to some vectors, in a space that may be too large to hold at once."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from lexstore.arrays import Floats, row_lengths, slices, top_columns, unit_rows
from lexstore.models.compounds import Vectors

QUERIES_AT_ONCE = 256
DENSITY_NEIGHBOURS = 10


def nearest_words(queries: Floats, space: Iterable[Vectors], count: int) -> pl.DataFrame:
    """`query` (its row), `word` and `cosine`, nearest first. A query of all zeros has no rows."""
    directions = unit_rows(queries)
    thresholds = np.where(directions.any(axis=1, keepdims=True), -np.inf, np.inf).astype(directions.dtype)
    best = pl.DataFrame(schema={"query": pl.Int64, "word": pl.String, "cosine": pl.Float64})
    for part in space:
        candidates, lengths, found = part.matrix, row_lengths(part.matrix), [best]
        for rows in slices(len(queries), QUERIES_AT_ONCE):
            cosines = directions[rows] @ candidates.T
            cosines /= lengths
            if len(candidates) >= count:
                reached = np.take_along_axis(cosines, top_columns(cosines, count), 1).min(axis=1, keepdims=True)
                thresholds[rows] = np.maximum(thresholds[rows], reached)
            query, word = np.divmod(np.flatnonzero(cosines >= thresholds[rows]), len(candidates))
            columns = query + rows.start, part.words.gather(word), cosines[query, word].clip(-1, 1)
            found.append(pl.DataFrame(dict(zip(best.columns, columns, strict=True)), best.schema))
        best = pl.concat(found).sort("query", -pl.col("cosine"), "word")
        best = best.filter((pl.col("query") != pl.col("query").shift(count)).fill_null(True))
    return best


def neighbourhood_densities(words: Vectors, space: Vectors) -> pl.DataFrame:
    """Each word's mean cosine with its nearest others in the space."""
    found = nearest_words(words.matrix, [space] if len(space.words) else [], DENSITY_NEIGHBOURS + 1)
    others = found.with_columns(own=words.words.gather(found["query"])).filter(pl.col("word") != pl.col("own"))
    return others.group_by(word="own", maintain_order=True).agg(
        neighbourhood_density=pl.col("cosine").head(DENSITY_NEIGHBOURS).mean()
    )
