"""The baseline: a compound is the sum of its parts."""

from collections.abc import Callable
from typing import Self

from lexstore.arrays import Floats, Mask
from lexstore.models.base import Model, Pairs


class Additive(Model):
    """u + v"""

    learns = False
    separable = True
    thread_safe = True

    def fit(self, pairs: Pairs, gold: Floats) -> Self:
        return self

    def refitter(self, pairs: Pairs, gold: Floats) -> Callable[[Mask], Self]:
        return lambda held_out: self

    def predict(self, pairs: Pairs) -> Floats:
        return pairs.u + pairs.v

    def leave_one_out(self, pairs: Pairs, gold: Floats) -> Floats:
        return self.predict(pairs)
