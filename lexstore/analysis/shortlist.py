"""Decides most hits and misses from a few rivals, and proves each decision.

A training compound's prediction hardly moves between splits. So the targets nearest to its usual prediction,
its anchor, are found once. In a split, one of them that beats the compound's own target proves a miss. A hit
is proved when the own target beats them all, and the prediction is too near the anchor for any other to win.
"""

from dataclasses import dataclass

import numpy as np

from lexstore.analysis.retrieval import TIE, Targets
from lexstore.arrays import BUNDLE, Floats, Ints, Mask, standard_rows, top_columns

LENGTH = 32
LEAST_TARGETS = 2 * LENGTH * BUNDLE
"""Among fewer, scoring every target is as quick."""


@dataclass(frozen=True)
class Shortlist:
    """For some compounds, one a row."""

    own: Ints
    anchors: Floats
    rivals: Ints
    cutoffs: Floats
    """No target that is left off correlates better than this with the anchor."""

    @classmethod
    def around(cls, usual: Floats, own: Ints, targets: Targets) -> "Shortlist":
        anchors = standard_rows(usual)
        scores = anchors.astype(np.float32) @ targets.single.T
        scores[np.arange(len(own)), own] = -np.inf
        rivals = top_columns(scores, LENGTH)
        return cls(own, anchors, rivals.astype(np.int32), np.take_along_axis(scores, rivals, 1).min(axis=1))

    def decide(self, predicted: Floats, targets: Targets) -> tuple[Mask, Mask]:
        """The proven hits and the proven misses of `predicted`, which is compounds x splits x dimensions."""
        directions = standard_rows(predicted.reshape(-1, predicted.shape[2])).reshape(predicted.shape)
        own = np.einsum("csd,cd->cs", directions, targets.single[self.own])
        best = (targets.single[self.rivals] @ directions.transpose(0, 2, 1)).max(axis=1)
        tolerance = 2 * targets.rounding_error + TIE
        # On the sphere, a target left off is no nearer than the cutoff's angle less the prediction's drift.
        drift = _angle(np.einsum("csd,cd->cs", directions, self.anchors) - tolerance)
        upper_bound = np.cos(np.maximum(_angle(self.cutoffs + tolerance)[:, None] - drift, 0))
        return own - tolerance > np.maximum(best, upper_bound), own + tolerance < best


def _angle(cosines: Floats) -> Floats:
    return np.arccos(cosines.astype(np.float64).clip(-1, 1))
