"""Cosines on one scale, whatever the vectors. The scorer's limits and weights were set on English GloVe."""

from dataclasses import dataclass

import numpy as np

from lexstore.arrays import Floats, nonzero_rows, unit_rows
from lexstore.scoring.evidence import Evidence

USUAL_MEAN, USUAL_SPREAD = 0.25, 0.15
"""A little above GloVe's mean and standard deviation for two common words, so that its cosines stay as they are."""
SAMPLE = 1000


@dataclass(frozen=True)
class Scale:
    """In a narrow or lopsided space, a cosine of 0.8 is nothing unusual, and makes no synonyms."""

    mean: float
    shrink: float

    @classmethod
    def of(cls, evidence: Evidence) -> "Scale":
        groups = (evidence.vectors[: evidence.listed], evidence.word_vectors)
        sample = np.vstack([group[:: 1 + len(group) // SAMPLE] for group in groups])
        units = unit_rows(sample[nonzero_rows(sample)])
        cosines = units[::2] @ units[1::2].T
        if cosines.size < 2:
            return cls(0, 1)
        return cls(float(cosines.mean()), USUAL_SPREAD / max(float(cosines.std()), USUAL_SPREAD))

    def __call__(self, cosines: Floats) -> Floats:
        return min(self.mean, USUAL_MEAN) + (cosines - self.mean) * self.shrink
