"""Draws the forms that a phonology allows, by their number of sounds."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product
from random import Random

from lexstore.vocabulary.phonology import Phonology, Shape

BATCH = 512
MOST_LISTED = 50_000


@cache
def rank_weights(count: int) -> list[float]:
    """Gusein-Zade's law for the frequencies of a language's sounds, from the commonest to the rarest."""
    weights = [math.log((count + 1) / rank) for rank in range(1, count + 1)]
    total = sum(weights)
    return [weight / total for weight in weights]


class FormSpace:
    def __init__(self, phonology: Phonology, min_syllables: int) -> None:
        self.phonology, self.min_syllables = phonology, min_syllables
        self.shapes = dict(zip(phonology.shapes, rank_weights(len(phonology.shapes)), strict=True))
        self._totals: dict[tuple[int, int], tuple[int, float]] = {}
        longest = phonology.max_syllables * max(map(len, self.shapes))
        self.sizes = {length: size for length in range(1, longest + 1) if (size := self._total(length, 0)[0])}
        """How many sequences of syllables have each number of sounds, before any is forbidden."""

    def forms(self, length: int, random: Random) -> Iterator[str]:
        """Each allowed form once. Those with commoner sounds and syllables tend to come first."""
        seen: set[str] = set()

        def allowed(forms: list[str]) -> Iterator[str]:
            for form in forms:
                if form not in seen:
                    seen.add(form)
                    if not self.phonology.forbidden.first_match(form):
                        yield form

        found = BATCH
        while found > BATCH // 100:
            batch = list(allowed(self._draw(length, 0, BATCH, random)))
            found = len(batch)
            yield from batch
        if self.sizes[length] <= MOST_LISTED:
            rest = list(self._every(length, 0))
            random.shuffle(rest)
            yield from allowed(rest)

    def _total(self, length: int, syllables: int) -> tuple[int, float]:
        """The number and the summed probability of the ways to add `length` sounds to so many syllables."""
        if length <= 0 or syllables == self.phonology.max_syllables:
            return (1, 1.0) if length == 0 and syllables >= self.min_syllables else (0, 0.0)
        if (length, syllables) not in self._totals:
            size, probability = 0, 0.0
            for shape, weight in self.shapes.items():
                rest_size, rest_probability = self._total(length - len(shape), syllables + 1)
                size += math.prod(len(set(place)) for place in shape) * rest_size
                probability += weight * rest_probability
            self._totals[length, syllables] = size, probability
        return self._totals[length, syllables]

    def _next_shapes(self, length: int, syllables: int) -> dict[Shape, float]:
        rests = {shape: self._total(length - len(shape), syllables + 1) for shape in self.shapes}
        return {shape: self.shapes[shape] * probability for shape, (size, probability) in rests.items() if size}

    def _draw(self, length: int, syllables: int, count: int, random: Random) -> list[str]:
        if not length:
            return [""] * count
        shapes = self._next_shapes(length, syllables)
        forms: list[str] = []
        for shape, times in Counter(random.choices(list(shapes), list(shapes.values()), k=count)).items():
            places = [random.choices(place, rank_weights(len(place)), k=times) for place in shape]
            rests = self._draw(length - len(shape), syllables + 1, times, random)
            forms += map("".join, zip(*places, rests, strict=True))
        random.shuffle(forms)
        return forms

    def _every(self, length: int, syllables: int) -> Iterator[str]:
        if not length:
            yield ""
            return
        for shape in self._next_shapes(length, syllables):
            places = map(dict.fromkeys, shape)
            yield from map("".join, product(*places, self._every(length - len(shape), syllables + 1)))
