"""Reads the words of an analysis, and accounts for those that are not among the compounds."""

import polars as pl

from lexstore.analysis.attrition import Attrition
from lexstore.store.connection import Connection
from lexstore.store.loading import query_with


def among_compounds(connection: Connection, source: str, words: pl.Series) -> Attrition:
    attrition = Attrition(source, words)
    attrition.drop_by_reason(query_with(connection, "why_not_compounds", wanted=attrition.words.to_frame("word")))
    return attrition


def possible_compounds(connection: Connection) -> Attrition:
    words = connection.table("compounds").select("word").union(connection.table("excluded").select("word"))
    return among_compounds(connection, "possible compounds", words.pl().to_series())
