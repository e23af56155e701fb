"""One model's predictions for a long list of pairs, and their measures, a batch at a time."""

import numpy as np
import polars as pl

from lexstore.analysis.nearest import DENSITY_NEIGHBOURS
from lexstore.analysis.neighbours import NeighbourSearch
from lexstore.arrays import slices
from lexstore.models.base import UNKNOWN, Model, Pairs
from lexstore.models.compounds import PARTS, Compounds, Vectors, positions
from lexstore.models.fits import Fits
from lexstore.models.measures import measures
from lexstore.models.sums import Sums

PAIRS_AT_ONCE = 16_384
# Each batch multiplies its constituents' terms anew, so this is as many as memory allows.
SEARCHES_AT_ONCE = 50_000
NEIGHBOURHOOD_COLUMNS = ("nearest", "nearest_cosine", "density")


def predictions(fits: Fits, name: str, fit: str, parts: pl.DataFrame, space: Vectors) -> Sums:
    """`parts` has each pair's `word`, if any. One of the compounds gets that compound's prediction under this fit."""
    compounds, keys = fits.compounds, ["word", *PARTS]
    predicted, rows = _as_fitted(fits.model(name), compounds, parts, space), compounds.rows(parts["word"])
    if fit == "in_sample" or (rows == UNKNOWN).all():
        return predicted
    is_known = parts.select(pl.struct(keys).is_in(compounds.table.select(keys).to_struct().implode())).to_series()
    if len(known := np.flatnonzero(is_known)):
        predicted = predicted.replaced(known, fits.predictions(name, fit)[rows[known]])
    # A pair may spell a compound that the store splits elsewhere, and the fit must not have seen that either.
    if len(resplit := np.flatnonzero((rows != UNKNOWN) & ~is_known.to_numpy())):
        others = fits.on(compounds[~np.isin(np.arange(len(compounds)), rows[resplit])])
        predicted = predicted.replaced(resplit, others.model(name).predict(compounds.pairs_of(parts[resplit], space)))
    return predicted


def _as_fitted(model: Model, compounds: Compounds, parts: pl.DataFrame, space: Vectors) -> Sums:
    if not model.separable:
        batches = (compounds.pairs_of(parts[rows], space) for rows in slices(parts.height, PAIRS_AT_ONCE))
        return Sums.of(np.concatenate([model.predict(pairs) for pairs in batches]))
    lefts, rights = (parts[part].unique(maintain_order=True) for part in PARTS)

    def alone(words: pl.Series) -> Pairs:
        """Each word as a left constituent, beside a hermit whose vector is zero."""
        vectors, ids = space[words], positions(words, compounds.constituents)
        return Pairs(
            vectors, np.zeros_like(vectors), ids, np.full(len(words), UNKNOWN), np.full(len(words), "", object)
        )

    left, right = alone(lefts), alone(rights)
    right = Pairs(right.v, right.u, right.right, right.left, right.spelling)
    intercept = model.predict(Pairs(left.v, left.v, left.right, left.right, left.spelling)[:1])
    terms = np.concatenate([model.predict(left), model.predict(right) - intercept])
    return Sums(terms, positions(parts["left_word"], lefts), len(lefts) + positions(parts["right_word"], rights))


def prediction_measures(predicted: Sums, parts: pl.DataFrame, space: Vectors) -> pl.DataFrame:
    """The columns of `measures`. Those that need the word's own vector are null where `space` lacks it."""
    left, right, own = (positions(parts[name], space.words) for name in (*PARTS, "word"))
    batches = [
        pl.DataFrame(measures(predicted[rows], *(space.matrix[words[rows]] for words in (left, right, own))))
        for rows in predicted.batches()
    ]
    return pl.concat(batches).with_columns(pl.when(pl.Series(own != UNKNOWN)).then(pl.col("cosine", "gold_norm")))


def neighbourhoods(predicted: Sums, parts: pl.DataFrame, search: NeighbourSearch) -> pl.DataFrame:
    """NEIGHBOURHOOD_COLUMNS, one row a pair."""
    batches = slices(parts.height, SEARCHES_AT_ONCE)
    return pl.concat(_neighbourhoods(predicted.subset(rows), parts[rows], search) for rows in batches)


def _neighbourhoods(predicted: Sums, parts: pl.DataFrame, search: NeighbourSearch) -> pl.DataFrame:
    found = search.find(predicted, parts.select(PARTS), DENSITY_NEIGHBOURS)
    summary = found.group_by("query").agg(
        nearest=pl.col("word").first(), nearest_cosine=pl.col("cosine").first(), density=pl.col("cosine").mean()
    )
    queries = pl.DataFrame({"query": np.arange(parts.height)})
    return queries.join(summary, "query", "left", maintain_order="left").drop("query")
