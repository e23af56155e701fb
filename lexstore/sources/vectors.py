"""Streams the vectors that a store wants, under the store's spelling of their words."""

import unicodedata
from collections.abc import Collection, Generator, Iterator
from contextlib import ExitStack

import numpy as np
import polars as pl

from lexstore.arrays import Floats
from lexstore.errors import SourceError
from lexstore.language.case import as_term
from lexstore.sources.conversion import Conversion
from lexstore.sources.files import PARQUET, head, open_stream
from lexstore.sources.header import Column, locate, require
from lexstore.sources.parquet import parquet_frames
from lexstore.sources.source import Source, Tally
from lexstore.sources.tables import read_grids
from lexstore.sources.vector_records import Record, VectorFile, check_width, is_table, open_vectors
from lexstore.sources.vector_tables import WORD, open_vector_table, require_numbered

Batch = tuple[list[str], Floats]

BATCH_NUMBERS = 1 << 21
FRAME_ROWS = 4096
UNDECODABLE = "the word is not valid UTF-8"
UNMENTIONED = "the store does not mention the word"
COLUMNS = (WORD, Column("vector", headings=("vector", "embedding")))


class WordFilter:
    """Decides from a row's word alone whether to keep the row, and under which spelling."""

    def __init__(self, source: Source, tally: Tally, mentioned: Collection[str], keep_all: bool) -> None:
        self.source, self.tally, self.mentioned = source, tally, mentioned
        self.conversion = Conversion(source.convert) if source.convert else None
        self.terms = None if keep_all else {as_term(word, source.language) for word in mentioned}
        self.phrases = {as_term(word, source.language) for word in mentioned if " " in word}

    def __call__(self, written: str | None) -> str | None:
        if not written or written.isspace():
            return self._skip("no word")
        word = unicodedata.normalize("NFC", written)
        if word.startswith("/c/") and word.count("/") > 2 and word not in self.mentioned:
            language, term = word.split("/")[2:4]
            if self.source.base_language is None:
                raise SourceError(self.source, 'it has many languages. Put language = "en" or another at the top.')
            if language != self.source.base_language:
                return self._skip("another language")
            word = term if term in self.mentioned else term.replace("_", " ")
        elif "_" in word and word not in self.mentioned and as_term(word, self.source.language) in self.phrases:
            word = word.replace("_", " ")
        converted = self.conversion.convert(word) if self.conversion else word
        if self.terms is not None and as_term(converted, self.source.language) not in self.terms:
            return self._skip(UNMENTIONED)
        return self.conversion(word) if self.conversion else word

    def _skip(self, reason: str) -> str | None:
        self.tally.skip(reason)
        return None


def read_vectors(source: Source, tally: Tally, spelling: WordFilter) -> Generator[Batch]:
    """At least one batch, so that the width is known even where no word is wanted."""
    with ExitStack() as stack:
        if isinstance(source.data, pl.DataFrame):
            frames = source.data.iter_slices(FRAME_ROWS)
            batches = _from_frames(frames, source, tally, spelling)
        elif head(stream := stack.enter_context(open_stream(source, tally))).startswith(PARQUET):
            batches = _from_frames(parquet_frames(stream, source, FRAME_ROWS)[1], source, tally, spelling)
        elif is_table(head(stream)):
            file = open_vector_table(read_grids(stream, source, tally), source, tally)
            batches = _from_records(file, tally, spelling)
        else:
            batches = _from_records(open_vectors(stream, source), tally, spelling)
        for words, vectors in batches:
            # A length that over- or underflows would make NaN of every cosine, as nan itself does.
            with np.errstate(over="ignore", invalid="ignore"):
                squares = np.einsum("ij,ij->i", vectors, vectors)
            finite = np.isfinite(squares)
            usable = finite & (squares > 0)
            tally.skip("the vector has nan or inf", int((~finite).sum()))
            tally.skip("the vector is all zeros", int((finite & ~usable).sum()))
            if usable.all():
                yield words, vectors
            else:
                yield [word for word, keep in zip(words, usable, strict=True) if keep], vectors[usable]
    if not tally.read:
        raise SourceError(source, "it holds no vectors.")
    if spelling.conversion:
        spelling.conversion.note_merges(tally, "the first vector wins")


def _from_records(file: VectorFile, tally: Tally, spelling: WordFilter) -> Iterator[Batch]:
    words: list[str] = []
    records: list[Record] = []
    line = 1
    for record in file.records:
        line = record[0]
        tally.read += 1
        try:
            word = spelling(record[1].decode(file.encoding))
        except UnicodeDecodeError:
            tally.skip(UNDECODABLE)
            # word2vec cuts the odd long word inside a character; this many means another encoding.
            if tally.skipped[UNDECODABLE] > 10 + tally.read / 100:
                cause = f'many words are not {file.encoding}. Name the encoding with encoding = "...".'
                raise SourceError(file.source, cause, line) from None
            continue
        if word is not None:
            words.append(word)
            records.append(record)
            if len(records) * file.width >= BATCH_NUMBERS:
                yield words, file.parse(records)
                words, records = [], []
    if file.promised is not None and tally.read != file.promised:
        mismatch = f"the header says {file.promised:,} vectors, and the file has {tally.read:,}"
        if tally.read < file.promised:
            raise SourceError(file.source, f"{mismatch}. Was the download cut short?", line)
        tally.notes.append(mismatch)
    yield words, file.parse(records)


def _from_frames(frames: Iterator[pl.DataFrame], source: Source, tally: Tally, spelling: WordFilter) -> Iterator[Batch]:
    width = 0
    for frame in frames:
        require(frame.columns, COLUMNS, source, None)
        at = locate(frame.columns, COLUMNS, source)
        word = frame.to_series(at["word"])
        vectors = frame.to_series(at["vector"]) if "vector" in at else _spread_vectors(frame.drop(word.name), source)
        if not isinstance(vectors.dtype, pl.List | pl.Array) or not vectors.dtype.inner.is_numeric():
            cause = f"no column 'vector' of lists of numbers. The columns are: {', '.join(frame.columns)}."
            raise SourceError(source, cause)
        vectors = vectors.cast(pl.List(pl.Float32))
        lengths = vectors.list.len()
        if lengths.null_count() < len(lengths):
            width = width or lengths.drop_nulls()[0]
            check_width(width, source)
        for row in (lengths != width).arg_true().head(1):
            raise SourceError(source, f"{lengths[row]} numbers, where the vectors have {width}.", tally.read + row + 1)
        tally.read += frame.height
        tally.skip("no vector", lengths.null_count())
        present = lengths.is_not_null()
        if present.any():
            words = pl.Series([spelling(text) for text in word.filter(present).cast(pl.String)], dtype=pl.String)
            kept = vectors.filter(present).filter(words.is_not_null()).list.to_array(width)
            yield words.drop_nulls().to_list(), kept.to_numpy().reshape(-1, width)


def _spread_vectors(frame: pl.DataFrame, source: Source) -> pl.Series:
    """The one column of lists, or else one column a dimension."""
    lists = [column for column in frame if column.dtype.is_nested()]
    if len(lists) == 1:
        return lists[0]
    frame = frame.drop(pl.selectors.starts_with("__index_level_"))  # pandas writes its index so
    if frame.width and all(dtype.is_numeric() for dtype in frame.dtypes):
        require_numbered(frame.columns, source)
        return frame.select(pl.concat_arr(pl.all().cast(pl.Float32))).to_series()
    return pl.Series()
