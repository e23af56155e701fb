"""Reads Parquet a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl
import pyarrow as pa

from lexstore.errors import SourceError
from lexstore.sources.files import Stream, random_access
from lexstore.sources.source import Source


def parquet_frames(stream: Stream, source: Source, batch_rows: int) -> tuple[int, Iterator[pl.DataFrame]]:
    """The number of rows, and at least one frame, so that an empty file still shows its columns."""
    from pyarrow.parquet import ParquetFile

    def frames() -> Iterator[pl.DataFrame]:
        with _refusing_damage(source):
            if not file.metadata.num_rows:
                yield pl.DataFrame(file.schema_arrow.empty_table())
            yield from map(pl.DataFrame, file.iter_batches(batch_rows))

    with _refusing_damage(source):
        file = ParquetFile(random_access(stream), pre_buffer=False, buffer_size=1 << 20)
    return file.metadata.num_rows, frames()


@contextmanager
def _refusing_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except pa.ArrowException as error:
        raise SourceError(source, f"the Parquet file is damaged or cut short ({error}).") from error
