"""Finds the known compounds that a prediction could be taken for. A new pair cannot be one of them."""

import numpy as np

from lexstore.arrays import Floats, top_columns
from lexstore.models.base import Pairs
from lexstore.models.contrast.training_index import Relatives, TrainingIndex

NEAREST = 192
# Beyond this many compounds only a sample is searched, besides the relatives, so that time stays linear.
MOST_SEARCHED = 50_000


class Rivals:
    def __init__(self, known: TrainingIndex) -> None:
        self.known = known
        self.searched = known.shuffled[:MOST_SEARCHED]
        self.searched_points = known.points[self.searched]

    def avoid(self, expected: Floats, pairs: Pairs, relatives: Relatives, strength: float) -> Floats:
        """Each direction moved away from its pair's relatives and from the compounds nearest to it."""
        from lexstore.models.contrast.stepping import step_away  # numba is slow to import

        all_nearest = self.searched[top_columns(expected @ self.searched_points.T, NEAREST)]
        directions = np.empty_like(expected)
        for pair, span in enumerate(relatives.spans()):
            nearest = all_nearest[pair]
            nearest = nearest[~self.known.same_pair(nearest, pairs.left[pair], pairs.right[pair])]
            rivals = np.union1d(nearest, relatives.rows[span])
            directions[pair] = step_away(expected[pair], self.known.points, rivals, strength)
        return directions
