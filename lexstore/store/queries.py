"""Runs the files of sql/queries."""

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexstore.store.letter_case import define_case_macros
from lexstore.store.schema import statement


def named_query(connection: Connection, name: str, /, **arguments: object) -> pl.DataFrame:
    """The query reads each frame among the `arguments` as a table, and each other value as a `$parameter`."""
    parameters = {}
    for key, value in arguments.items():
        if isinstance(value, pl.DataFrame):
            connection.register(key, value.to_arrow())
        else:
            parameters[key] = value
    if "_case(" in (query := statement(f"queries/{name}")):
        define_case_macros(connection)
    # DuckDB does not push a filter on words into the view, so a query may take its text and narrow the tables first.
    neighbours = statement("views/neighbours").partition(" VIEW neighbours AS")[2].strip(" ;\n")
    return connection.sql(query.replace("{neighbours}", neighbours), params=parameters or None).pl()
