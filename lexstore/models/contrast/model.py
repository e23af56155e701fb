"""The `contrast` model. docs/contrast.md explains it."""

from dataclasses import dataclass

import numpy as np

from lexstore.arrays import Floats, top_columns, unit_rows
from lexstore.models.base import Pairs
from lexstore.models.composer import Composer
from lexstore.models.composer.hyperparameters import Hyperparameters
from lexstore.models.composer.network import Expectation
from lexstore.models.composer.training_index import TrainingIndex

# Its rivals are the known compounds, so in training they stay in their families.
SETTINGS = Hyperparameters(centre_constituents=False, inverse_temperature=15.0, dropout=0.0, novel_share=0.0)
CENTRE_SHARE = 0.5
NEAREST = 192
# Beyond this many compounds only a sample is searched, besides the relatives, so that time stays linear.
MAX_SEARCHED = 50_000


@dataclass
class Contrast(Composer):
    """The composer's blend, moved away from the known compounds, since a new pair cannot be one of them."""

    settings: Hyperparameters = SETTINGS
    avoidance: float = 0.8

    def shapes(self, index: TrainingIndex, pairs: Pairs, expectation: Expectation) -> Floats:
        """Each direction moved away from its pair's relatives and from the compounds nearest to it."""
        from lexstore.models.contrast.stepping import step_away  # numba is slow to import

        space, relatives = index.space, expectation.features.relatives
        directions = unit_rows(expectation.points @ space.colouring) + CENTRE_SHARE * space.centre @ space.colouring
        searched = index.shuffled[:MAX_SEARCHED] if len(index.points) > MAX_SEARCHED else slice(None)
        all_nearest = np.arange(len(index.points))[searched][
            top_columns(directions @ index.points[searched].T, NEAREST)
        ]
        for pair, (nearest, span) in enumerate(zip(all_nearest, relatives.spans(), strict=True)):
            others = nearest[~index.same_pair(nearest, pairs.left[pair], pairs.right[pair])]
            rivals = np.union1d(others, relatives.rows[span])
            directions[pair] = step_away(directions[pair], index.points, rivals, self.avoidance)
        return directions @ space.whitening
