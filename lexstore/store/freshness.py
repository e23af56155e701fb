"""Notices when a base table has been edited from another client."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pyarrow as pa
from duckdb import CatalogException
from duckdb import DuckDBPyConnection as Connection
from isal.isal_zlib import crc32

from lexstore.errors import LexstoreError, note
from lexstore.store.memo import memoised
from lexstore.store.metadata import read_settings
from lexstore.store.schema import BASE_TABLES

MODEL_INPUTS = ("segmentations", "embeddings")


def digests(connection: Connection, tables: Iterable[str]) -> dict[str, int | None]:
    return {table: memoised(connection, table, partial(_digest, connection, table)) for table in tables}


def _digest(connection: Connection, table: str) -> int | None:
    """A checksum of the values. DuckDB's own hash may change between its versions, so it cannot be stored."""
    try:
        batches = connection.table(table).to_arrow_reader(16_384)
    except CatalogException:
        return None
    sums = np.zeros((len(batches.schema), 2), "<u4")
    for batch in batches:
        for at, column in enumerate(batch.columns):
            sums[at] = [crc32(part, int(so_far)) for part, so_far in zip(_bytes(column), sums[at], strict=True)]
    return crc32(",".join(batches.schema.names).encode(), crc32(sums.tobytes()))


def _bytes(column: pa.Array) -> tuple[memoryview, memoryview]:
    """The values and their shape, as bytes that do not depend on where a batch ends."""
    if pa.types.is_string(column.type):
        column = column.fill_null("\0") if column.null_count else column
        offsets = np.frombuffer(column.buffers()[1], np.int32)[column.offset :][: len(column) + 1]
        return memoryview(column.buffers()[2])[offsets[0] : offsets[-1]], np.diff(offsets).data
    values = column.flatten() if pa.types.is_fixed_size_list(column.type) else column
    if not (pa.types.is_floating(values.type) or pa.types.is_integer(values.type)):
        return _bytes(pa.array([repr(value) for value in column.to_pylist()]))
    if not column.null_count and not values.null_count:  # as a rule, and then nothing is copied
        return values.to_numpy().data, memoryview(bytes(len(column)))
    return values.fill_null(0).to_numpy().data, column.is_null().to_numpy(zero_copy_only=False).data


def _changed(connection: Connection, since: str, tables: Iterable[str]) -> list[str]:
    recorded = read_settings(connection)[since]
    return [table for table, digest in digests(connection, tables).items() if digest != recorded.get(table)]


def edited_tables(connection: Connection) -> list[str]:
    """The base tables that differ from what the last build made."""
    return _changed(connection, "built_digests", BASE_TABLES)


def data_digest(connection: Connection) -> int:
    """Changes when a build or a refresh brings other data for the study."""
    settings = read_settings(connection)
    built = [settings["built_digests"][table] for table in ("entries", "latencies", "norms")]
    return crc32(repr([*settings["fitted_digests"].values(), *built]).encode())


def staleness(connection: Connection) -> str | None:
    """Says why the stored predictions are out of date, if they are."""
    changed = _changed(connection, "fitted_digests", MODEL_INPUTS)
    if not changed:
        return None
    return f"The stored predictions are stale: {' and '.join(changed)} changed. Run `lexstore refresh`."


def require_fresh(connection: Connection) -> None:
    """For work that would give a wrong result from stale predictions."""
    if message := staleness(connection):
        raise LexstoreError(message)


def warn_if_stale(connection: Connection) -> None:
    if message := staleness(connection):
        note(message)
