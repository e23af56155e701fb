"""The `composer` model. docs/contrast.md explains it."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from lexstore.arrays import Floats, Ints, unit_rows
from lexstore.errors import LexstoreError
from lexstore.models.base import Model, Pairs
from lexstore.models.composer.hyperparameters import Hyperparameters
from lexstore.models.composer.network import Expectation, Weights
from lexstore.models.composer.space import Space
from lexstore.models.composer.training import BATCH, fit_sizes, train
from lexstore.models.composer.training_index import SIZE_CUES, TrainingIndex

# How much of what all compounds share is put back. It raises the cosine with gold and costs little accuracy.
CENTRE_SHARE = 0.8


@dataclass(frozen=True)
class TrainedParts:
    index: TrainingIndex
    weights: Weights
    size_weights: Floats


@dataclass
class Composer(Model):
    """A learnt blend of a pair's constituents and relatives.

    A pair that was in training is predicted like a new one: its own compound is not among its relatives.
    """

    thread_safe = True
    folds: ClassVar[int] = 5

    settings: Hyperparameters = field(default_factory=Hyperparameters)
    fitted: TrainedParts | None = field(default=None, init=False, repr=False, compare=False)

    def fit(self, pairs: Pairs, gold: Floats) -> Self:
        self.fitted = None
        if len(pairs):
            index = self.build_index(pairs, gold)
            self.fitted = TrainedParts(index, train(index, pairs, self.settings), fit_sizes(index, pairs))
        return self

    def build_index(self, pairs: Pairs, gold: Floats) -> TrainingIndex:
        return TrainingIndex(pairs, gold, Space.of(gold, self.settings.whitening), self.settings)

    def learnt(self) -> dict[str, Floats]:
        """What training found, for `restore`. A fit on no compounds finds nothing."""
        if self.fitted is None:
            return {}
        return {**self.fitted.weights._asdict(), "sizes": self.fitted.size_weights}

    def restore(self, pairs: Pairs, gold: Floats, learnt: dict[str, Floats]) -> Self:
        """Take up an earlier fit on the same compounds, in the same order, without training."""
        self.fitted = None
        if len(pairs):
            shapes = {name: weight.shape for name, weight in Weights.initial(gold.shape[1])._asdict().items()}
            if {name: array.shape for name, array in learnt.items()} != {**shapes, "sizes": (SIZE_CUES, 2)}:
                raise LexstoreError("The saved model does not suit these vectors. Build the store again.")
            weights = Weights(*(learnt[name].astype(np.float32) for name in Weights._fields))
            self.fitted = TrainedParts(self.build_index(pairs, gold), weights, learnt["sizes"].astype(np.float32))
        return self

    def predict(self, pairs: Pairs) -> Floats:
        if self.fitted is None:
            return (pairs.u / 2 + pairs.v / 2).astype(np.float32)
        predicted, index = np.empty(pairs.u.shape, np.float32), self.fitted.index
        for start in range(0, len(pairs), BATCH):
            batch = pairs[start : start + BATCH]
            features = index.features(batch)
            shapes = self.shapes(index, batch, Expectation(self.fitted.weights, features, index.points))
            predicted[start : start + BATCH] = index.space.vectors(
                shapes, features.size_cues @ self.fitted.size_weights
            )
        return predicted

    def shapes(self, index: TrainingIndex, pairs: Pairs, expectation: Expectation) -> Floats:
        """The predictions' directions. Whitening in full would rank compounds best, and none give the best cosine."""
        return unit_rows(expectation.points @ index.space.half_whitening) + CENTRE_SHARE * index.space.centre

    def leanings(self, pair: Pairs) -> tuple[Ints, Floats]:
        """The training rows in one pair's blend, heaviest first, with their shares of the whole blend."""
        if self.fitted is None:
            return np.zeros(0, np.int64), np.zeros(0, np.float32)
        features = self.fitted.index.features(pair)
        expectation = Expectation(self.fitted.weights, features, self.fitted.index.points)
        # A compound can be in two of the pair's families.
        rows, places = np.unique(features.relatives.rows, return_inverse=True)
        shares = np.bincount(places, expectation.shares()) / expectation.gates.sum()
        order = np.argsort(-shares, kind="stable")
        return rows[order], shares[order].astype(np.float32)
