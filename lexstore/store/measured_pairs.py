"""Everything that the store and its models can say of any pairs."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexstore.analysis.neighbours import NeighbourSearch
from lexstore.analysis.pair_predictions import neighbourhoods, prediction_measures, predictions
from lexstore.errors import LexstoreError
from lexstore.models.compounds import PARTS, Vectors
from lexstore.models.selection import Selection
from lexstore.progress import Progress
from lexstore.store.connection import reading
from lexstore.store.loading import all_vectors, load_fits, require_compounds
from lexstore.store.metadata import store_language
from lexstore.store.word_measures import pair_measures


def measure_pairs(
    path: Path,
    pairs: pl.DataFrame,
    models: Selection,
    fit: str,
    progress: Progress,
    neighbours: bool = True,
    vectors: bool = False,
) -> pl.DataFrame:
    """One row for each model and each distinct pair whose words, in the store's spelling, have vectors."""
    with reading(path) as connection:
        fits, language = load_fits(connection, models), store_language(connection)
        if set(models) != {"additive"}:
            require_compounds(len(fits.compounds))
        with_vectors = connection.table("embeddings").select("word").pl().to_series().implode()
        parts = pairs.select(PARTS).unique(maintain_order=True).filter(pl.all_horizontal(pl.all().is_in(with_vectors)))
        if not parts.height:
            raise LexstoreError("No pair has a vector for both its words.")
        parts, space = pair_measures(connection, parts, leave_out=fit == "leave_one_out")

    def whole_space() -> Iterator[Vectors]:
        with reading(path) as connection:
            yield from all_vectors(connection)

    measured, search = [], NeighbourSearch(whole_space, language)
    for done, model in enumerate(models):
        progress("Predicting", done / len(models), model)
        predicted = predictions(fits, model, fit, parts, space)
        rows = parts.with_columns(*prediction_measures(predicted, parts, space), model=pl.lit(model))
        rows = rows.hstack(neighbourhoods(predicted, parts, search)) if neighbours else rows
        measured.append(rows.with_columns(vector=predicted[:]) if vectors else rows)
    return pl.concat(measured)
