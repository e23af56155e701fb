"""Reads the words of an analysis, and accounts for those that are not among the compounds."""

import polars as pl

from lexstore.analysis.attrition import Attrition
from lexstore.errors import LexstoreError, first_few, note, option
from lexstore.models.compounds import Compounds
from lexstore.store.connection import Connection, wrap_duckdb_errors
from lexstore.store.queries import named_query


def among_compounds(connection: Connection, source: str, words: pl.Series) -> Attrition:
    attrition = Attrition(source, words)
    attrition.drop_by_reason(named_query(connection, "why_not_compounds", wanted=attrition.words.to_frame("word")))
    return attrition


def possible_compounds(connection: Connection) -> Attrition:
    words = connection.table("compounds").select("word").union(connection.table("excluded").select("word"))
    return among_compounds(connection, "possible compounds", words.pl().to_series())


def held_out_words(connection: Connection, query: str, compounds: Compounds) -> pl.Series:
    """The words that the user's `test` query gives."""
    with wrap_duckdb_errors(f"The {option('test')} query failed"):
        rows = connection.sql(query)
        if rows is None or ("word" not in rows.columns and len(rows.columns) > 1):
            raise LexstoreError(f"The {option('test')} query must give one column, or one that is called word.")
        found = rows.pl()
    words = found.get_column("word", default=found.to_series()).cast(pl.String).str.normalize().drop_nulls().unique()
    unknown = words.filter(~words.is_in(compounds.table["word"].implode())).sort()
    if 0 < len(unknown) < len(words):
        note(f"Words of {option('test')} that are not among the compounds: {len(unknown):,} ({first_few(unknown, 3)}).")
    return words
