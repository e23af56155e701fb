"""What the store says of a list of ideas, as arrays."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from lexstore.arrays import CACHED_ROWS, Floats, Ints, Mask, cosines, slices, top_columns
from lexstore.models.compounds import Vectors
from lexstore.scoring.weights import Relations

if TYPE_CHECKING:
    from lexstore.scoring.precedents import IdeaPrecedents

OFF_LIST = -1
BLOCK_CELLS = 2_000_000


@dataclass(frozen=True)
class Links:
    """One row for each time that a word is tied to an idea, by an edge or a definition."""

    idea: Ints
    word: Ints
    """A number for the word, on the list or not."""
    part: Ints
    """The idea that the word names, or OFF_LIST."""
    relation: Ints
    forward: Mask
    weight: Floats
    words: Ints
    """How many content words the phrase or definition has."""
    is_head: Mask
    """Whether the word is the one that its phrase or definition is about."""
    defines: Mask
    statement: Ints
    """The same for the words of one phrase or definition."""
    names_kind: Floats
    """How surely the link says that the idea is a kind of the word: less where its source names many kinds."""


@dataclass(frozen=True)
class Evidence:
    """Each array has a row for each idea. Each sparse matrix has a row and a column for each."""

    vectors: Floats
    """Zero where the idea has none."""
    word_vectors: Floats
    """A row for each word of the links."""
    listed: int
    """How many of the ideas are the user's. The rest are only tried as parts."""
    list_size: int
    store_vectors: Vectors
    """Of the words of the links and the precedents."""
    keys: list[str]
    """The word that each idea looks up."""
    pos: list[str]
    """Each idea's part of speech, given or likeliest; empty where it is not known."""
    precedents: "IdeaPrecedents"
    log_frequency: Floats
    is_no_part: Mask
    """Function words and offensive ones. Only a precedent makes a part of the first, and nothing of the second."""
    is_offensive: Mask
    is_core: Mask
    is_name: Mask
    """Names and scraps of text, which make poor roots."""
    links: Links
    relations: Relations
    opposite: csr_array
    denied: csr_array
    """The weight of the other negative relations between two ideas."""
    same_definition: csr_array
    same_word: csr_array
    """Pairs that look up the same word, or forms of one word."""

    def __len__(self) -> int:
        return len(self.vectors)

    def summed(self, values: Floats | Mask) -> csr_array:
        """The sum of one value a link, for each idea (row) and each idea that it is linked to (column)."""
        kept = (self.links.part != OFF_LIST) & (values > 0)
        return square(self.links.idea[kept], self.links.part[kept], values[kept], len(self))

    def by_word(self, values: Floats) -> csr_array:
        """As `summed`, but with a column for each word, on the list or not."""
        kept, shape = values > 0, (len(self), len(self.word_vectors))
        return sums(self.links.idea[kept], self.links.word[kept], values[kept], shape)

    def largest(self, values: Floats) -> csr_array:
        """As `summed`, but the largest value."""
        kept = np.flatnonzero((self.links.part != OFF_LIST) & (values > 0))
        kept = kept[np.argsort(-values[kept], kind="stable")]
        _, first = np.unique(self.links.idea[kept].astype(np.int64) * len(self) + self.links.part[kept], True)
        kept = kept[first]
        return square(self.links.idea[kept], self.links.part[kept], values[kept], len(self))


def blocks(ideas: Ints, size: int) -> list[Ints]:
    """The ideas in runs, each short enough to hold its rows of a matrix `size` wide in full."""
    # With fewer than about 200 rows, a product spends its time reading the other matrix.
    return np.array_split(ideas, len(ideas) // max(BLOCK_CELLS // max(size, 1), 200) + 1)


def square(rows: Ints, columns: Ints, values: Floats | Mask, size: int) -> csr_array:
    return sums(rows, columns, values, (size, size))


def sums(rows: Ints, columns: Ints, values: Floats | Mask, shape: tuple[int, int]) -> csr_array:
    """Single-precision values add up exactly in double precision, so the order that the store gave them in is lost."""
    exact = values.astype(np.float32).astype(np.float64)
    return csr_array((exact, (rows.astype(np.int32), columns.astype(np.int32))), shape).astype(np.float32)


def at(matrix: csr_array, rows: Ints, columns: Ints) -> Floats:
    """One cell for each row and column."""
    matrix.sort_indices()  # lets SciPy bisect each row
    return matrix[rows, columns] if len(rows) else np.zeros(0, np.float32)


def at_least(matrix: csr_array, least: float) -> csr_array:
    return matrix.multiply(matrix >= least).tocsr()


def row_products(matrix: csr_array, rows: Ints, others: Ints) -> Floats:
    """The dot product of each two rows."""
    matrix.sort_indices()
    runs = slices(max(len(rows), 1), CACHED_ROWS)
    return np.concatenate([matrix[rows[run]].multiply(matrix[others[run]]).sum(axis=1) for run in runs])


def nearest(units: Floats, ideas: Ints, usable: Mask, count: int) -> tuple[Ints, Ints]:
    """Each of `ideas`, repeated, and the other `usable` ideas whose vectors are nearest to its own."""
    others = np.flatnonzero(usable)
    if not len(others):
        return others, others
    near = np.vstack([top_columns(units[run] @ units[others].T, count + 1) for run in blocks(ideas, len(others))])
    repeated, near = np.repeat(ideas, near.shape[1]), others[near.ravel()]
    kept = (near != repeated) & (cosines(units, repeated, near) > 0)
    return repeated[kept], near[kept]
