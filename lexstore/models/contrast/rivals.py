"""Finds the known compounds that a prediction could be taken for. A new pair cannot be one of them."""

import numpy as np

from lexstore.arrays import Floats, top_columns
from lexstore.models.base import Pairs
from lexstore.models.contrast.training_index import Relatives, TrainingIndex

NEAREST = 192
# Beyond this many compounds only a sample is searched, besides the relatives, so that time stays linear.
MAX_SEARCHED = 50_000


class Rivals:
    def __init__(self, index: TrainingIndex) -> None:
        self.index = index
        self.searched = index.shuffled[:MAX_SEARCHED]
        self.searched_points = index.points[self.searched]

    def avoid(self, expected: Floats, pairs: Pairs, relatives: Relatives, strength: float) -> Floats:
        """Each direction moved away from its pair's relatives and from the compounds nearest to it."""
        from lexstore.models.contrast.stepping import step_away  # numba is slow to import

        all_nearest = self.searched[top_columns(expected @ self.searched_points.T, NEAREST)]
        directions = np.empty_like(expected)
        for pair, span in enumerate(relatives.spans()):
            nearest = all_nearest[pair]
            nearest = nearest[~self.index.same_pair(nearest, pairs.left[pair], pairs.right[pair])]
            rivals = np.union1d(nearest, relatives.rows[span])
            directions[pair] = step_away(expected[pair], self.index.points, rivals, strength)
        return directions
