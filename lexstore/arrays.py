"""Array types and row-wise arithmetic shared by the numeric code."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

BUNDLE = 16
CACHED_ROWS = 4096
"""This many gathered rows stay in the processor's cache."""


def row_lengths(rows: Floats) -> Floats:
    """Euclidean lengths to divide by: that of a zero row is given as 1."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return np.where(lengths > 0, lengths, 1)


def unit_rows(rows: Floats) -> Floats:
    """Rows scaled to length 1. A zero row stays zero, so no NaN can follow."""
    return rows / row_lengths(rows)[:, None]


def standard_rows(rows: Floats) -> Floats:
    """Rows centred and scaled so that their dot products are Pearson correlations."""
    return unit_rows(rows - rows.mean(axis=1, keepdims=True))


def group_sums(groups: Ints, rows: Floats, count: int) -> Floats:
    """The sum of the rows of each group from 0 to count - 1, in double precision."""
    from scipy.sparse import csc_array  # costs 0.1 s, which a build without compounds need not pay

    members = csc_array((np.ones(len(groups)), groups, np.arange(len(groups) + 1)), (count, len(groups)))
    return members @ rows


def top_columns(scores: Floats, count: int) -> Ints:
    """The columns of each row's `count` highest scores, in no order. Ties are broken arbitrarily."""
    rows, columns = scores.shape
    count, bundles = min(count, columns), columns // BUNDLE
    if bundles < 2 * count:
        return np.argpartition(scores, -count, axis=1)[:, columns - count :].copy()
    # The best columns are all in the bundles with the best maxima, which are far fewer to sort through.
    whole = bundles * BUNDLE
    best_bundles = top_columns(scores[:, :whole].reshape(rows, BUNDLE, bundles).max(axis=1), count)
    members = (best_bundles[:, :, None] + bundles * np.arange(BUNDLE)).reshape(rows, count * BUNDLE)
    members = np.hstack([members, np.tile(np.arange(whole, columns), (rows, 1))])
    best = np.argpartition(np.take_along_axis(scores, members, 1), -count, axis=1)[:, -count:]
    return np.take_along_axis(members, best, 1)


def slices(count: int, size: int) -> list[slice]:
    """Consecutive runs of `size` rows that cover `count` rows."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def nonzero_rows(vectors: Floats) -> Mask:
    return np.asarray(vectors.any(axis=1))


def cosines(units: Floats, rows: Ints, others: Ints) -> Floats:
    """The cosine of each two rows of a matrix of unit vectors."""
    runs = slices(max(len(rows), 1), CACHED_ROWS)
    return np.concatenate([np.einsum("ij,ij->i", units[rows[run]], units[others[run]]) for run in runs])
