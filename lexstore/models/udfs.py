"""The models as functions from Arrow columns to an Arrow column, which is what a DuckDB UDF is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa

from lexstore.arrays import Floats, Ints, group_sums
from lexstore.errors import LexstoreError
from lexstore.models.base import UNKNOWN
from lexstore.models.cam import Cam
from lexstore.models.caoss import Caoss
from lexstore.models.compounds import Vectors
from lexstore.models.fits import Fits
from lexstore.models.measures import measures
from lexstore.models.registry import MODELS, model_class

VECTOR = "FLOAT[]"
MEASURES = (
    "STRUCT(cosine DOUBLE, left_proximity DOUBLE, right_proximity DOUBLE, predicted_norm DOUBLE, gold_norm DOUBLE)"
)


@dataclass(frozen=True)
class Udf:
    name: str
    function: Callable[..., Any]
    parameters: list[str]
    returns: str


def _vectors(matrix: Floats) -> pa.Array:
    rows = pa.FixedSizeListArray.from_arrays(np.ravel(matrix).astype(np.float32, copy=False), matrix.shape[1])
    return rows.cast(pa.list_(pa.float32()))


def _scatter(parts: list[tuple[Ints, pa.Array]], length: int, empty: pa.Array) -> pa.Array:
    """Each part's values at its rows, and NULL in the rest."""
    order = np.full(length, UNKNOWN)
    rows = np.concatenate([np.empty(0, int), *(rows for rows, _ in parts)])
    order[rows] = np.arange(len(rows))
    return pa.concat_arrays([empty, *(values for _, values in parts)]).take(pa.array(order, mask=order == UNKNOWN))


NO_VECTORS = pa.array([], pa.list_(pa.float32()))


def mean(lists: pa.ChunkedArray) -> pa.Array:
    """udf_mean(list(vector)): the mean of the vectors that are not NULL."""
    lists = lists.combine_chunks()
    vectors = lists.flatten()
    groups = lists.value_parent_indices().filter(vectors.is_valid()).to_numpy()
    vectors = vectors.drop_null()
    if not len(vectors):
        return _scatter([], len(lists), NO_VECTORS)
    if len(vectors.value_lengths().unique()) > 1:
        raise LexstoreError("udf_mean needs vectors of one width.")
    sums = group_sums(groups, vectors.flatten().to_numpy().reshape(len(vectors), -1), len(lists))
    sizes = np.bincount(groups, minlength=len(lists))
    filled = np.flatnonzero(sizes)
    return _scatter([(filled, _vectors(sums[filled] / sizes[filled, None]))], len(lists), NO_VECTORS)


MEAN = Udf("udf_mean", mean, ["FLOAT[][]"], VECTOR)


def model_udfs(fits: Fits, vectors_of: Callable[[pl.Series], Vectors]) -> list[Udf]:
    """The UDFs that need a store's compounds. A word that they do not know gives NULL."""
    compounds = fits.compounds

    def groups(model: Any, option: Any, word: Any) -> Iterator[tuple[str, str, Ints, Ints]]:
        """For each model and option in a batch: its rows in the batch, and their rows among the compounds."""
        batch = pl.DataFrame({"model": model, "option": option, "row": compounds.rows(pl.Series(word))})
        known = batch.with_row_index("at").filter(pl.col("row") != UNKNOWN).drop_nulls()
        for (name, chosen), group in known.group_by("model", "option"):
            yield name, chosen, group["at"].to_numpy(), group["row"].to_numpy()

    def prediction(model: Any, fit: Any, word: Any) -> pa.Array:
        parts = [(at, _vectors(fits.predictions(*key)[rows])) for *key, at, rows in groups(model, fit, word)]
        return _scatter(parts, len(word), NO_VECTORS)

    def measured(name: str, fit: str, rows: Ints) -> pa.Array:
        pairs = compounds.pairs[rows]
        columns = measures(fits.predictions(name, fit)[rows], pairs.u, pairs.v, compounds.gold[rows])
        return pa.StructArray.from_arrays(list(columns.values()), list(columns))

    def measure(model: Any, fit: Any, word: Any) -> pa.Array:
        parts = [(at, measured(name, chosen, rows)) for name, chosen, at, rows in groups(model, fit, word)]
        return _scatter(parts, len(word), measured("additive", "in_sample", np.empty(0, int)))

    def shifted(name: str, position: str, rows: Ints) -> pa.Array:
        reading = model_class(name) if name in MODELS else None
        if reading is None or not issubclass(reading, Cam) or position not in ("left", "right"):
            raise LexstoreError("udf_shift takes 'cam' or 'cam_centroid', then 'left' or 'right', then a compound.")
        return _vectors(reading.shifts(compounds.pairs[rows], compounds.gold[rows])[position == "right"])

    def shift(model: Any, position: Any, word: Any) -> pa.Array:
        parts = [(at, shifted(name, side, rows)) for name, side, at, rows in groups(model, position, word)]
        return _scatter(parts, len(word), NO_VECTORS)

    def caoss_weights(dimension: Any) -> pa.Array:
        caoss = fits.model("caoss")
        assert isinstance(caoss, Caoss)
        return _vectors(caoss.weights(dimension.to_numpy() - 1).T)

    def composer(name: str) -> Callable[[Any, Any], pa.Array]:
        def compose(left_word: Any, right_word: Any) -> pa.Array:
            parts = pl.DataFrame({"left_word": left_word, "right_word": right_word}).select(pl.all().str.normalize())
            vectors = vectors_of(pl.concat(parts.get_columns()))
            known = pl.all_horizontal(pl.col("left_word", "right_word").is_in(vectors.words.implode()))
            parts = parts.with_row_index("at").filter(known)
            predicted = fits.model(name).predict(compounds.pairs_of(parts, vectors))
            return _scatter([(parts["at"].to_numpy(), _vectors(predicted))], len(left_word), NO_VECTORS)

        return compose

    return [
        Udf("udf_prediction", prediction, ["VARCHAR"] * 3, VECTOR),
        Udf("udf_measures", measure, ["VARCHAR"] * 3, MEASURES),
        Udf("udf_shift", shift, ["VARCHAR"] * 3, VECTOR),
        Udf("udf_caoss_weights", caoss_weights, ["BIGINT"], VECTOR),
        *(Udf(f"udf_{name}", composer(name), ["VARCHAR"] * 2, VECTOR) for name in MODELS),
    ]
