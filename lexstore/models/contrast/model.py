"""The `contrast` model. docs/contrast.md explains it."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from lexstore.arrays import Floats, Ints
from lexstore.errors import LexstoreError
from lexstore.models.base import Model, Pairs
from lexstore.models.contrast.network import Expectation, Weights
from lexstore.models.contrast.rivals import Rivals
from lexstore.models.contrast.space import Space
from lexstore.models.contrast.training import BATCH, fit_sizes, train
from lexstore.models.contrast.training_index import SIZE_CUES, TrainingIndex


@dataclass(frozen=True)
class TrainedParts:
    index: TrainingIndex
    rivals: Rivals
    weights: Weights
    size_weights: Floats


@dataclass
class Contrast(Model):
    """A learnt blend of a pair's constituents and relatives, moved away from the known compounds.

    A pair that was in training is predicted like a new one: its own compound is neither a relative nor a
    rival. Setting a field other than `seed` to zero takes that part out of the model.
    """

    thread_safe = True

    seed: int = 0
    whitening: float = 0.3
    attention_rate: float = 0.02
    gate_rate: float = 0.02
    mapping_rate: float = 0.002
    avoidance: float = 0.8
    fitted: TrainedParts | None = field(default=None, init=False, repr=False, compare=False)

    folds: ClassVar[int] = 5

    def fit(self, pairs: Pairs, gold: Floats) -> Self:
        self.fitted = None
        if len(pairs):
            index = self.build_index(pairs, gold)
            rates = self.attention_rate, self.gate_rate, self.mapping_rate
            weights = train(index, pairs, rates, np.random.default_rng([self.seed, 1]))
            self.fitted = TrainedParts(index, Rivals(index), weights, fit_sizes(index, pairs))
        return self

    def build_index(self, pairs: Pairs, gold: Floats) -> TrainingIndex:
        return TrainingIndex(pairs, gold, Space.of(gold, self.whitening), np.random.default_rng(self.seed))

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
                raise LexstoreError("The saved contrast model does not suit these vectors. Build the store again.")
            index = self.build_index(pairs, gold)
            weights = Weights(*(learnt[name].astype(np.float32) for name in Weights._fields))
            self.fitted = TrainedParts(index, Rivals(index), weights, learnt["sizes"].astype(np.float32))
        return self

    def predict(self, pairs: Pairs) -> Floats:
        if self.fitted is None:
            return (pairs.u / 2 + pairs.v / 2).astype(np.float32)
        predicted = np.empty(pairs.u.shape, np.float32)
        for start in range(0, len(pairs), BATCH):
            predicted[start : start + BATCH] = self.predict_batch(self.fitted, pairs[start : start + BATCH])
        return predicted

    def predict_batch(self, fit: TrainedParts, pairs: Pairs) -> Floats:
        space, features = fit.index.space, fit.index.features(pairs)
        expected = space.directions(Expectation(fit.weights, features, fit.index.points).points)
        directions = fit.rivals.avoid(expected, pairs, features.relatives, self.avoidance)
        return space.vectors(directions, features.size_cues @ fit.size_weights)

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
