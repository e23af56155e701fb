"""Ranks a compound's own vector among its rivals, by Pearson correlation with a prediction.

Single precision settles what it can. Whatever lies within its rounding error is settled in double precision.
"""

from dataclasses import dataclass

import numpy as np

from lexstore.arrays import Floats, Ints, Mask, slices, standard_rows

TIE = 1e-7
"""Correlations this close are equal, since the vectors have no more digits. A rival that ties wins."""

# A tile of scores stays in the processor's cache while it is compared and counted.
TILE_ROWS, TILE_COLUMNS = 512, 512


@dataclass(frozen=True)
class Targets:
    """Gold vectors whose dot products with a standard row are correlations, in both precisions."""

    double: Floats
    single: Floats

    @classmethod
    def of(cls, gold: Floats) -> "Targets":
        double = standard_rows(gold.astype(np.float64))
        return cls(double, double.astype(np.float32))

    def __len__(self) -> int:
        return len(self.double)

    def __getitem__(self, rows: Ints) -> "Targets":
        return Targets(self.double[rows], self.single[rows])

    @property
    def rounding_error(self) -> float:
        """The most that single precision can be off in a dot product of two unit vectors."""
        return (self.double.shape[1] + 16) * 2.0**-24

    def ranks(self, predicted: Floats, own: Ints) -> Ints:
        """The rank, from 1, of each prediction's `own` target."""
        ranks = np.empty(len(own), np.int32)
        for rows in slices(len(own), TILE_ROWS):
            ranks[rows] = 1 + self._rivals_ahead(standard_rows(predicted[rows].astype(np.float64)), own[rows])
        return ranks

    def _rivals_ahead(self, double: Floats, own: Ints) -> Ints:
        threshold = np.einsum("ij,ij->i", double, self.double[own])[:, None] - TIE
        low, high = (
            (threshold - self.rounding_error).astype(np.float32),
            (threshold + self.rounding_error).astype(np.float32),
        )
        single = double.astype(np.float32)
        ahead = np.zeros(len(own), np.int64)
        for columns in slices(len(self), TILE_COLUMNS):
            scores = single @ self.single[columns].T
            has_own = (columns.start <= own) & (own < columns.stop)
            scores[has_own, own[has_own] - columns.start] = -np.inf
            counts = _count(scores >= low)
            if counts.any() and (unsure := counts != _count(scores >= high)).any():
                counts[unsure] = _count(double[unsure] @ self.double[columns].T >= threshold[unsure]) - has_own[unsure]
            ahead += counts
        return ahead


def _count(flags: Mask) -> Ints:
    """True values in each row. Counting eight at a time is several times faster than summing them."""
    eights = flags.view(np.uint64) if flags.shape[1] % 8 == 0 else flags.view(np.uint8)
    return np.bitwise_count(eights).sum(axis=1, dtype=np.int32)
