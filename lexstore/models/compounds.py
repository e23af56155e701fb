"""A store's compounds as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexstore.arrays import Floats, Ints, Mask
from lexstore.models.base import UNKNOWN, Pairs

PARTS = ["left_word", "right_word"]


def positions(words: pl.Series | Sequence[str], among: pl.Series) -> Ints:
    """Where each word stands in `among`, whose words are distinct; UNKNOWN where it does not."""
    places = among.to_frame("word").with_row_index("at")
    found = pl.DataFrame({"word": pl.Series(words, dtype=pl.String)}).join(
        places, "word", "left", maintain_order="left"
    )
    return found["at"].cast(pl.Int64).fill_null(UNKNOWN).to_numpy()


@dataclass(frozen=True)
class Vectors:
    words: pl.Series
    matrix: Floats

    def __getitem__(self, words: pl.Series | Sequence[str]) -> Floats:
        rows = positions(words, self.words)
        if (rows == UNKNOWN).any():
            raise KeyError(words[int(rows.argmin())])
        return self.matrix[rows]


@dataclass(frozen=True)
class Compounds:
    """Rows of the `compounds` view in code-point order, with their arrays in the same order."""

    table: pl.DataFrame
    constituents: pl.Series
    """A constituent's id is its place here."""
    pairs: Pairs
    gold: Floats

    @classmethod
    def of(cls, table: pl.DataFrame, vectors: Vectors) -> "Compounds":
        constituents = pl.concat([table["left_word"], table["right_word"]]).unique().sort()
        return cls(table, constituents, _pairs(table, constituents, vectors), vectors[table["word"]])

    def __len__(self) -> int:
        return self.table.height

    def __getitem__(self, kept: Mask) -> "Compounds":
        return Compounds(self.table.filter(kept), self.constituents, self.pairs[kept], self.gold[kept])

    def rows(self, words: pl.Series | Sequence[str]) -> Ints:
        return positions(words, self.table["word"])

    def pairs_of(self, parts: pl.DataFrame, vectors: Vectors) -> Pairs:
        """Any `left_word` and `right_word`, with the ids that tie them to these compounds' families."""
        known = self.table.select("word", "left_word", "right_word").unique(["left_word", "right_word"], keep="first")
        spelled = parts.select("left_word", "right_word").join(
            known, ["left_word", "right_word"], "left", maintain_order="left"
        )
        spelling = pl.col("word").fill_null(pl.col("left_word") + pl.col("right_word"))
        return _pairs(spelled.with_columns(spelling), self.constituents, vectors)


def _pairs(table: pl.DataFrame, constituents: pl.Series, vectors: Vectors) -> Pairs:
    left, right = table["left_word"], table["right_word"]
    spelling = np.array(table["word"].to_list(), dtype=object)
    return Pairs(vectors[left], vectors[right], positions(left, constituents), positions(right, constituents), spelling)
