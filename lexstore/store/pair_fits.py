"""Fits the models for one pair, and reads no more of the store than that needs."""

import polars as pl

from lexstore.models.caoss import Caoss
from lexstore.models.fits import Fits
from lexstore.models.registry import DEFAULT_MODELS
from lexstore.models.selection import Selection
from lexstore.store.connection import Connection
from lexstore.store.freshness import staleness
from lexstore.store.loading import compound_rows, load_fits, require_compounds, with_vectors


def load_pair_fits(connection: Connection, models: Selection, left: str, right: str, leave_out: bool) -> Fits:
    """Fits that are right for this pair alone. With `leave_out`, the caller will take its compound out of them."""
    table = compound_rows(connection)
    if set(models) != {"additive"}:
        require_compounds(table.height)
    relatives = table.filter((pl.col("left_word") == left) | (pl.col("right_word") == right))
    is_left_out = leave_out and relatives.filter(left_word=left, right_word=right).height > 0
    if set(models) - set(DEFAULT_MODELS) or ("caoss" in models and (is_left_out or staleness(connection))):
        return load_fits(connection, models)
    # CAM needs only the pair's two families, and CAOSS only the weights that the build stored.
    fits = Fits(with_vectors(connection, relatives))
    if "caoss" in models:
        stored = connection.table("_lexstore.stored_weights").order("dimension").pl()
        weights = stored["weights"].list.to_array(2 * stored.height).to_numpy().T
        fits.adopt("caoss", Caoss.with_weights(weights, stored["intercept"].to_numpy()))
    return fits
