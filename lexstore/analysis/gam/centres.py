"""Chooses the points from which a thin plate spline's basis is made.

Past a limit mgcv takes a random sample of them. On a skewed variable the sample can move the AIC by 100, so this draws
the very same one.
"""

from itertools import accumulate

import numpy as np

from lexstore.arrays import Floats

MOST_CENTRES = 2000


def spline_centres(points: Floats) -> Floats:
    distinct = np.unique(points, axis=0)
    if len(distinct) <= MOST_CENTRES:
        return distinct
    if points.shape[1] > 1:
        # mgcv sorts rows of several variables as text, after centring them.
        texts = ["*".join(f"{value:.15g}" for value in row) for row in distinct - points.mean(axis=0)]
        distinct = distinct[np.argsort(texts)]
    return distinct[sample_as_r(len(distinct), MOST_CENTRES)]


def sample_as_r(population: int, size: int) -> list[int]:
    """R's `set.seed(1); sample(population, size)`, counted from zero."""
    # R fills its Mersenne Twister from a congruential generator, and discards that one's first 51 numbers.
    words = list(accumulate(range(51 + 624), lambda word, _: (69069 * word + 1) % 2**32, initial=1))[52:]
    twister = np.random.MT19937()
    twister.state = {"bit_generator": "MT19937", "state": {"key": np.array(words, np.uint32), "pos": 624}}
    remaining = list(range(population))
    chosen: list[int] = []
    while len(chosen) < size:
        bits, place = (len(remaining) - 1).bit_length(), 0
        for _ in range(bits // 16 + 1):
            place = (place << 16 | int(twister.random_raw()) >> 16) % 2**bits
        if place < len(remaining):
            chosen.append(remaining[place])
            remaining[place] = remaining[-1]
            remaining.pop()
    return chosen
