"""The interface that every composition model has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from lexstore.arrays import Floats, Ints, Mask

UNKNOWN = -1
"""The id of a constituent that no compound has."""


@dataclass(frozen=True)
class Pairs:
    """Left and right constituents, one pair a row.

    `u` and `v` are their vectors. `left` and `right` are their ids, which say who shares a family; a word
    has the same id in both positions. `spelling` is the compound as written.
    """

    u: Floats
    v: Floats
    left: Ints
    right: Ints
    spelling: NDArray[np.object_]

    def __len__(self) -> int:
        return len(self.left)

    def __getitem__(self, rows: Ints | Mask | slice) -> "Pairs":
        return Pairs(self.u[rows], self.v[rows], self.left[rows], self.right[rows], self.spelling[rows])


class Model(ABC):
    """Predicts a compound's vector from its constituents."""

    folds: ClassVar[int] = 10
    learns: ClassVar[bool] = True
    """Whether its predictions depend on the training compounds at all."""
    separable: ClassVar[bool] = False
    """Whether a prediction is a term for the left constituent plus a term for the right one."""
    thread_safe: ClassVar[bool] = False
    """Whether the models that `refitter` gives share nothing that fitting changes, so that splits can run at once."""

    @abstractmethod
    def fit(self, pairs: Pairs, gold: Floats) -> Self:
        """Learn from compounds whose own vectors are `gold`. An earlier fit is forgotten."""

    @abstractmethod
    def predict(self, pairs: Pairs) -> Floats:
        """One vector a pair."""

    def leave_one_out(self, pairs: Pairs, gold: Floats) -> Floats:
        """Predict each compound of the last `fit` without it: by folds, unless there is a closed form."""
        return self.cross_validated(pairs, gold, self.folds)

    def cross_validated(self, pairs: Pairs, gold: Floats, folds: int) -> Floats:
        fold_of = np.random.default_rng(0).permutation(len(pairs)) % folds
        predicted = np.zeros_like(gold)
        fit_without = self.refitter(pairs, gold)
        for fold in np.unique(fold_of):
            held_out = fold_of == fold
            predicted[held_out] = fit_without(held_out).predict(pairs[held_out])
        return predicted

    def refitter(self, pairs: Pairs, gold: Floats) -> Callable[[Mask], Self]:
        """A function that gives a deep copy of this model, fitted to the compounds that are not held out."""
        return lambda held_out: deepcopy(self).fit(pairs[~held_out], gold[~held_out])

    def leanings(self, pair: Pairs) -> tuple[Ints, Floats]:
        """The training rows that one pair's prediction leans on, heaviest first, and their shares in it."""
        return np.zeros(0, np.int64), np.zeros(0, np.float32)


@runtime_checkable
class Restorable(Protocol):
    """A model that is slow to train, and whose fit can be kept as arrays."""

    def learnt(self) -> dict[str, Floats]: ...

    def restore(self, pairs: Pairs, gold: Floats, learnt: dict[str, Floats]) -> Self: ...
