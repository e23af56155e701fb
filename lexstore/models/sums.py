"""Many predictions in little memory, where each is a term for its left constituent plus one for its right."""

from dataclasses import dataclass

import numpy as np

from lexstore.arrays import Floats, Ints, slices

ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class Sums:
    """Row i is `terms[first[i]] + terms[second[i]]`."""

    terms: Floats
    first: Ints
    second: Ints

    @classmethod
    def of(cls, vectors: Floats) -> "Sums":
        """Any vectors, each as itself plus zero."""
        terms = np.concatenate([vectors, np.zeros((1, vectors.shape[1]))], dtype=np.float32)
        return cls(terms, np.arange(len(vectors)), np.full(len(vectors), len(vectors)))

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, rows: Ints | slice) -> Floats:
        return self.terms[self.first[rows]] + self.terms[self.second[rows]]

    def subset(self, rows: slice) -> "Sums":
        return Sums(self.terms, self.first[rows], self.second[rows])

    def replaced(self, rows: Ints, vectors: Floats) -> "Sums":
        new, first, second = Sums.of(vectors), self.first.copy(), self.second.copy()
        first[rows], second[rows] = len(self.terms) + new.first, len(self.terms) + new.second
        return Sums(np.concatenate([self.terms, new.terms]), first, second)

    def batches(self) -> list[slice]:
        return slices(len(self), ROWS_AT_ONCE)

    def lengths(self) -> Floats:
        return np.concatenate([np.linalg.norm(self[rows], axis=1) for rows in self.batches()])

    def in_groups(self) -> list[tuple[slice, "Sums"]]:
        """All rows with only the terms that they use, or where that is no fewer, batches of the rows themselves."""
        used, places = np.unique([self.first, self.second], return_inverse=True)
        if len(used) < len(self):
            return [(slice(None), Sums(self.terms[used], *places.reshape(2, -1)))]
        return [(rows, Sums.of(self[rows])) for rows in self.batches()]
