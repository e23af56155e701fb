"""Finds the store's spelling of the words that a user gives."""

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexstore.errors import LexstoreError
from lexstore.store.queries import named_query


def spellings(connection: Connection, words: pl.Series) -> dict[str, str]:
    """The store's spelling of each word that has a vector: exact, or else ignoring case."""
    return dict(named_query(connection, "spellings", wanted=words.unique().to_frame("word")).iter_rows())


def stored_spelling(connection: Connection, written: str) -> str:
    from lexstore.sources.tables import clean_text  # The readers are slow to import.

    wanted = pl.select(word=clean_text(pl.lit(written)))
    for word in spellings(connection, wanted["word"]).values():
        return word
    close = named_query(connection, "closest_spelling", wanted=wanted)["word"]
    advice = f"Did you mean {close[0]!r}?" if len(close) else 'To keep every vector, build with keep = "all".'
    raise LexstoreError(f"The store has no vector for {written!r}. {advice}")
