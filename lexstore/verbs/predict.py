"""Predicts the meaning of any pair of words."""

from pathlib import Path

import numpy as np
import polars as pl

from lexstore.analysis.nearest import nearest_words
from lexstore.analysis.neighbours import NeighbourSearch
from lexstore.errors import LexstoreError, require_one_of
from lexstore.models.fits import FITS
from lexstore.models.registry import DEFAULT_MODELS
from lexstore.models.selection import Models, select_models
from lexstore.models.sums import Sums
from lexstore.progress import Progress
from lexstore.results import Prediction
from lexstore.store.connection import reading
from lexstore.store.freshness import warn_if_stale
from lexstore.store.loading import all_vectors, load_vectors
from lexstore.store.materialise import stored_models
from lexstore.store.metadata import store_language
from lexstore.store.pair_fits import load_pair_fits
from lexstore.store.spellings import stored_spelling

LEANINGS = 5
MOST_NEAREST = 10_000


def predict(
    path: Path, left: str, right: str, chosen: Models, fit: str, nearest: int, progress: Progress
) -> Prediction:
    require_one_of("fit", fit, FITS)
    if not 1 <= nearest <= MOST_NEAREST:
        raise LexstoreError(f"The number of nearest words must be from 1 to {MOST_NEAREST:,}, not {nearest:,}.")
    with reading(path) as connection:
        warn_if_stale(connection)
        models = select_models(chosen, stored_models(connection))
        left, right = (stored_spelling(connection, word) for word in (left, right))
        vectors = load_vectors(connection, pl.Series([left, right]))
        fits = load_pair_fits(connection, models, left, right, fit == "leave_one_out")
    table = fits.compounds.table
    parts = pl.DataFrame({"left_word": [left], "right_word": [right]})
    pair = fits.compounds.pairs_of(parts, vectors)
    own = ((table["left_word"] == left) & (table["right_word"] == right)).to_numpy()
    if fit == "leave_one_out" and own.any():
        fits = fits.on(fits.compounds[~own])
    predicted, leanings = {}, []
    for name in models:
        if name not in DEFAULT_MODELS:
            progress("Fitting the models", None, name)
        predicted[name] = fits.model(name).predict(pair)[0]
        rows, shares = (values[:LEANINGS] for values in fits.model(name).leanings(pair))
        words = fits.compounds.table["word"].gather(rows)
        leanings += [(name, word, float(share)) for word, share in zip(words, shares, strict=True)]
    with reading(path) as connection:
        queries = np.array(list(predicted.values()))
        if own.any() and fit == "in_sample":
            found = nearest_words(queries, all_vectors(connection), nearest)
        else:
            search = NeighbourSearch(lambda: all_vectors(connection), store_language(connection))
            found = search.find(Sums.of(queries), pl.concat([parts] * len(models)), nearest)
    found = found.with_columns(rank=pl.int_range(1, pl.len() + 1).over("query"))
    return Prediction(
        left,
        right,
        table["word"][int(own.argmax())] if own.any() else None,
        found.select(pl.Series("model", list(models)).gather(found["query"]), "rank", "word", "cosine"),
        pl.DataFrame(leanings, {"model": str, "word": str, "share": float}, orient="row"),
        predicted,
    )
