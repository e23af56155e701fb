"""The compiled loop that moves one prediction away from its rivals."""

import numpy as np

from lexstore.arrays import Floats, Ints
from lexstore.compiled import cached

ROUNDS = 16
# Turns a cosine into a logit. The higher it is, the more only the very nearest rivals count.
INVERSE_TEMPERATURE = 60.0
# A rival whose logit is this far below the highest has under a ten-thousandth of its weight.
NEGLIGIBLE = 10.0


@cached(fastmath=True)
def step_away(expected: Floats, points: Floats, rivals: Ints, strength: float) -> Floats:
    """`expected` minus `strength` times the blend of rivals (rows of `points`) that is most like the result.

    This is Frank and Wolfe's method for the widest margin between a point and the hull of others,
    with a softmax in place of the single nearest rival.
    """
    direction = expected.copy()
    logits = np.empty(len(rivals), np.float32)
    for done in range(ROUNDS if len(rivals) else 0):
        scale = INVERSE_TEMPERATURE / np.sqrt(dot(direction, direction) + 1e-12)
        for place, rival in enumerate(rivals):
            logits[place] = scale * dot(points[rival], direction)
        highest, total, blend = logits.max(), 0.0, np.zeros_like(expected)
        for place, rival in enumerate(rivals):
            if logits[place] > highest - NEGLIGIBLE:
                weight = np.exp(logits[place] - highest)
                total += weight
                for axis in range(len(blend)):
                    blend[axis] += weight * points[rival, axis]
        for axis in range(len(blend)):
            goal = expected[axis] - strength / total * blend[axis]
            direction[axis] += 2 / (done + 4) * (goal - direction[axis])
    return direction


@cached(fastmath=True)
def dot(first: Floats, second: Floats) -> float:
    total = np.float32(0)
    for axis in range(len(first)):
        total += first[axis] * second[axis]
    return float(total)
