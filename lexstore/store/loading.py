"""Loads the vectors, the compounds and the models that are fitted to them."""

from collections.abc import Iterator

import numpy as np
import polars as pl
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from lexstore.errors import LexstoreError, first_few
from lexstore.models.compounds import Compounds, Vectors
from lexstore.models.fits import Fits
from lexstore.models.selection import Selection
from lexstore.store.connection import wrap_duckdb_errors
from lexstore.store.freshness import staleness
from lexstore.store.metadata import read_settings
from lexstore.store.queries import named_query


def load_vectors(connection: Connection, words: pl.Series) -> Vectors:
    """The vectors of those words that have one."""
    return _checked_vectors(named_query(connection, "vectors_of", wanted=words.unique().to_frame("word")))


def all_vectors(connection: Connection) -> Iterator[Vectors]:
    """The whole space, a part at a time."""
    for batch in connection.table("embeddings").to_arrow_reader(16_384):
        # The words are copied, since any one that is kept would otherwise keep its whole batch of vectors in memory.
        yield _checked_vectors(pl.DataFrame({"word": pa.concat_arrays([batch["word"]]), "vector": batch["vector"]}))


def _checked_vectors(found: pl.DataFrame) -> Vectors:
    vectors = found["vector"]
    matrix = vectors.to_numpy().reshape(found.height, *vectors.dtype.shape)  # type: ignore[attr-defined]
    # The build lets none of these in, so they come from an edit.
    _require_one_row_each(found["word"], "embeddings")
    squares = np.einsum("ij,ij->i", matrix, matrix)  # One quick pass clears all but the oddest vectors.
    is_suspect = not ((squares > 0) & (squares < np.inf)).all()
    if is_suspect and (broken := ~np.isfinite(matrix).all(axis=1) | ~matrix.any(axis=1)).any():
        raise LexstoreError(
            f"The vector of {first_few(found['word'].filter(broken))} has NULL, NaN, infinity or only 0."
        )
    return Vectors(found["word"], matrix)


def _require_one_row_each(words: pl.Series, table: str) -> None:
    if len(repeated := words.filter(words.is_duplicated()).unique()):
        raise LexstoreError(f"The table {table} has more than one row for {first_few(repeated)}. Keep one.")


def load_compounds(connection: Connection, where: str | None = None) -> Compounds:
    """The rows of `compounds`, or those that meet a SQL condition on its columns."""
    return with_vectors(connection, compound_rows(connection, where))


def compound_rows(connection: Connection, where: str | None = None) -> pl.DataFrame:
    with wrap_duckdb_errors(f"The condition {where!r} failed" if where else ""):
        table = connection.table("compounds").filter(where or "true").order("word").pl()
    _require_one_row_each(table["word"], "segmentations or entries")
    return table


def with_vectors(connection: Connection, table: pl.DataFrame) -> Compounds:
    words = pl.concat([table["word"], table["left_word"], table["right_word"]])
    return Compounds.of(table, load_vectors(connection, words))


def load_fits(connection: Connection, selection: Selection | None = None) -> Fits:
    """The store's models over all its compounds, with the manifest's options."""
    settings = read_settings(connection)
    kept = dict(connection.table("_lexstore.stored_fits").fetchall())
    fresh = kept and not staleness(connection)
    return Fits(
        load_compounds(connection), settings["ridge"], settings["intercept"], kept if fresh else None, selection
    )


def stored_measures(connection: Connection) -> pl.DataFrame:
    return connection.table("measures").pl()


def require_compounds(count: int, where: str | None = None) -> None:
    if not count and where:
        raise LexstoreError(f"No compound meets the condition {where!r}.")
    if not count:
        raise LexstoreError(
            "The store has no compounds. They need [segmentations] and [vectors]: see the view excluded."
        )
