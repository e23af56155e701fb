"""The learnt part: attention over relatives, gates over sources, one linear map, and a softmax loss."""

from typing import NamedTuple

import numpy as np

from lexstore.arrays import Floats, Mask, group_sums
from lexstore.models.composer.training_index import CUES, FAMILIES, SHRINKAGE, TRAITS, FamilyFeatures

SOURCES = 3
"""On each side: the constituent, its family in this position, and its family in the other."""
# Keeps exp() inside single precision.
LOGIT_LIMIT = 30.0


class Weights(NamedTuple):
    attention: Floats  # FAMILIES x CUES
    gates: Floats  # TRAITS x sources of both sides
    mapping: Floats  # both sides' width x width

    @classmethod
    def initial(cls, width: int) -> "Weights":
        """Plain family means in fixed shares: a usable model where there is too little to learn from."""
        gates = np.zeros((TRAITS, 2 * SOURCES), np.float32)
        gates[-1] = np.log([0.2, 0.5, 0.15] * 2)
        return cls(np.zeros((FAMILIES, CUES), np.float32), gates, np.zeros((2 * width, width), np.float32))


class Expectation:
    """One pass from the features to the point where each pair's compound is expected."""

    def __init__(
        self, weights: Weights, features: FamilyFeatures, training_points: Floats, dropout_mask: Floats | float = 1.0
    ) -> None:
        self.weights, self.features, self.training_points = weights, features, training_points
        count, _, width = features.constituents.shape
        self.groups = groups = features.relatives.groups
        logits = np.einsum("ij,ij->i", features.cues, weights.attention[groups % FAMILIES])
        exponentials = np.exp(np.minimum(logits, LOGIT_LIMIT))
        self.attention = (
            exponentials / (np.bincount(groups, exponentials) + SHRINKAGE).astype(exponentials.dtype)[groups]
        )
        families = features.relatives.sums(self.attention, training_points).reshape(count, 2, -1, width)
        self.sources = np.concatenate([features.constituents[:, :, None], families], axis=2)
        self.gates = np.exp(features.traits @ weights.gates).reshape(count, 2, SOURCES)
        self.sides = np.einsum("psk,pskw->psw", self.gates, self.sources)
        self.dropout_mask, self.mapped = dropout_mask, self.sides.reshape(count, -1) * dropout_mask
        self.points = self.sides.sum(axis=1) + self.mapped @ weights.mapping

    def shares(self) -> Floats:
        """Each relative's weight in its side's blend."""
        return self.attention * self.gates[:, :, 1:].ravel()[self.groups]

    def gradients(self, d_points: Floats) -> Weights:
        """The loss's gradient by the weights, given its gradient by `points`."""
        count, relatives, groups = len(d_points), self.features.relatives, self.groups
        d_sides = d_points[:, None] + (d_points @ self.weights.mapping.T * self.dropout_mask).reshape(self.sides.shape)
        d_log_gates = self.gates * np.einsum("psw,pskw->psk", d_sides, self.sources)
        to_left, to_right = relatives.dots(relatives.rows, self.training_points, d_sides).T
        d_log_shares = self.shares() * np.where(groups % FAMILIES < 2, to_left, to_right)
        d_logits = d_log_shares - self.attention * d_log_gates[:, :, 1:].ravel()[groups]
        return Weights(
            group_sums(groups % FAMILIES, d_logits[:, None] * self.features.cues, FAMILIES),
            self.features.traits.T @ d_log_gates.reshape(count, -1),
            self.mapped.T @ d_points,
        )


def softmax_loss(
    points: Floats, targets: Floats, rivals: Floats, excluded: Mask, inverse_temperature: float
) -> tuple[float, Floats]:
    """The mean loss of picking each target from among the rivals not excluded, and its gradient by `points`."""
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points) + 1e-12)[:, None]
    directions = points / lengths
    own = inverse_temperature * np.einsum("ij,ij->i", directions, targets)[:, None]
    relative_odds = np.exp(np.minimum(inverse_temperature * directions @ rivals.T - own, LOGIT_LIMIT))
    relative_odds[excluded] = 0
    total_odds = relative_odds.sum(axis=1, keepdims=True)
    d_directions = (
        inverse_temperature * (relative_odds @ rivals - total_odds * targets) / (1 + total_odds) / len(points)
    )
    radial = np.einsum("ij,ij->i", d_directions, directions)[:, None]
    return float(np.log1p(total_odds).mean()), (d_directions - radial * directions) / lengths
