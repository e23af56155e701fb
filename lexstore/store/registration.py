"""Puts Python UDFs on a DuckDB connection."""

from collections.abc import Iterable
from contextlib import suppress

import duckdb
import polars as pl
from duckdb import DuckDBPyConnection as Connection
from duckdb.func import FunctionNullHandling, PythonUDFType

from lexstore.models.compounds import Vectors
from lexstore.models.fits import Fits
from lexstore.models.udfs import MEAN, Udf, model_udfs
from lexstore.store.loading import load_fits, load_vectors
from lexstore.store.schema import identifier


def register(connection: Connection) -> None:
    """Add lexstore's UDFs to a connection: `udf_mean`, and where it is to a store, those of the models.

    The models are fitted to the compounds as they are now, each when it is first called.
    """
    try:
        fits = load_fits(connection)
    except duckdb.CatalogException:
        add_udfs(connection, [MEAN])
    else:
        register_fits(connection, fits)


def register_fits(connection: Connection, fits: Fits) -> None:
    ((database,),) = connection.execute("SELECT current_database()").fetchall()

    def vectors_of(words: pl.Series) -> Vectors:
        with connection.cursor() as cursor:  # the connection itself is busy with the query that called
            return load_vectors(cursor.execute(f"USE {identifier(database)}"), words)

    add_udfs(connection, [MEAN, *model_udfs(fits, vectors_of)])


def add_udfs(connection: Connection, udfs: Iterable[Udf]) -> None:
    for udf in udfs:
        with suppress(duckdb.InvalidInputException):  # registering again replaces it
            connection.remove_function(udf.name)
        connection.create_function(
            udf.name,
            udf.function,
            [connection.sqltype(parameter) for parameter in udf.parameters],
            connection.sqltype(udf.returns),
            type=PythonUDFType.ARROW,
            null_handling=FunctionNullHandling.SPECIAL,
        )
