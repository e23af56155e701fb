"""Moves each source's batches into its table."""

import hashlib
from contextlib import closing

import polars as pl
import pyarrow as pa
from duckdb import DuckDBPyConnection as Connection

from lexstore.sources.ahead import read_ahead
from lexstore.sources.kinds import COLUMNS, REPEATED, read_rows
from lexstore.sources.manifest import Manifest
from lexstore.sources.source import Source
from lexstore.sources.vectors import UNMENTIONED, WordFilter, read_vectors
from lexstore.store.ledger import Ledger, Reading
from lexstore.store.metadata import write_settings
from lexstore.store.schema import INNER, empty_tables, statement


def _insert(connection: Connection, table: str, batch: pa.Table) -> None:
    # An open transaction keeps whatever was registered in it. A reader lets go of its rows once they are read.
    connection.register("batch", pa.RecordBatchReader.from_batches(batch.schema, iter(batch.to_batches())))
    connection.execute(f"INSERT INTO {table} BY NAME FROM batch")
    connection.unregister("batch")


def _count(connection: Connection, step: str) -> int:
    return connection.execute(statement(f"build/{step}")).fetchall()[0][0]


def load_tables(connection: Connection, manifest: Manifest, ledger: Ledger) -> None:
    """Bring the inner read_ tables in line with the manifest."""
    for kind in COLUMNS:
        table = f"{INNER}.read_{kind}"
        readings = [ledger.begin(source) for source in manifest.sources if source.kind == kind]
        unchanged = [reading.source.name for reading in readings if reading.unchanged]
        connection.execute(f"DELETE FROM {table} WHERE NOT list_contains(?::VARCHAR[], source)", [unchanged])
        connection.begin()  # outside a transaction, each batch would go through the log
        for reading in (reading for reading in readings if not reading.unchanged):
            with closing(read_rows(reading.source, reading.tally)) as batches:
                for rows in batches:
                    _insert(connection, table, rows.with_columns(source=pl.lit(reading.source.name)).to_arrow())
                    ledger.progress(reading.stage, reading.tally.done, f"{reading.tally.read:,} rows")
        connection.commit()


def clear_vectors(connection: Connection, width: int = 1) -> None:
    empty_tables(connection, ["embeddings", f"{INNER}.borrowed_vectors"], width)
    write_settings(connection, width=width)


def load_embeddings(connection: Connection, source: Source, ledger: Ledger, keep_all: bool, has_lexicon: bool) -> None:
    """Fill `embeddings`. With a lexicon, the table `mentions` says which words want a vector."""
    words = connection.table("mentions" if has_lexicon else "written_words")
    # Where every row is kept, the mentions only decide whether an underscore stands for a space.
    decisive = (words.filter("regexp_matches(word, '[ _/]')") if keep_all else words).pl()["word"].sort()
    context = hashlib.sha256(decisive.str.join("\n").item().encode()).hexdigest()
    reading = ledger.begin(source, f"{keep_all} {context}")
    if not reading.unchanged:
        _stream_vectors(connection, reading, WordFilter(source, reading.tally, set(decisive), keep_all), ledger)
        reading.tally.skip(REPEATED, _count(connection, "drop_repeated_vectors"))
        if shared := _count(connection, "shared_vectors"):
            note = f"{shared:,} words have the same vector as another word; such a tie never counts as a hit"
            reading.tally.notes.append(note)
    elif keep_all:
        connection.execute(statement("build/return_borrowed_vectors"))
    else:
        return
    if has_lexicon:
        connection.execute(statement("build/borrow_vectors"))
    if not keep_all:
        reading.tally.skip(UNMENTIONED, _count(connection, "drop_unmentioned_vectors"))


def _stream_vectors(connection: Connection, reading: Reading, spelling: WordFilter, ledger: Ledger) -> None:
    tally = reading.tally
    with closing(read_vectors(reading.source, tally, spelling)) as unread, read_ahead(unread) as batches:
        for number, (words, matrix) in enumerate(batches):
            if number == 0:
                clear_vectors(connection, matrix.shape[1])
                connection.execute("CHECKPOINT")  # frees the old vectors' blocks for the new ones
                connection.begin()
            vectors = pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])
            _insert(connection, "embeddings", pa.table({"word": pa.array(words, pa.string()), "vector": vectors}))
            ledger.progress(reading.stage, tally.done, f"{tally.read:,} rows")
    connection.commit()
