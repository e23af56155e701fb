"""How alike roots are, in sound and in meaning."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import numpy as np

from lexstore.arrays import Floats, unit_rows

RELATED = 0.3
ANY_SOUND = "\0"


class SoundIndex:
    """Finds the roots whose forms are like a form."""

    def __init__(self, split: Callable[[str], list[str]]) -> None:
        self.split = split
        self._codes: dict[str, str] = defaultdict(lambda: chr(len(self._codes) + 1))
        self._by_gap: dict[str, list[str]] = defaultdict(list)
        self._by_start: dict[str, list[str]] = defaultdict(list)

    def add(self, root: str, form: str) -> None:
        for roots in self._lists(form):
            roots.append(root)

    def remove(self, root: str, form: str) -> None:
        for roots in self._lists(form):
            roots.remove(root)

    def has_minimal_pair(self, form: str) -> bool:
        return any(map(self._by_gap.get, _gaps(self._encoded(form))))

    def minimal_pairs(self, form: str) -> list[str]:
        """The roots that differ from `form` by one sound that is changed, added or dropped."""
        return [root for gap in _gaps(self._encoded(form)) for root in self._by_gap.get(gap, ())]

    def same_start(self, form: str) -> list[str]:
        """The roots that share the first half of `form`, and at least two sounds."""
        sounds = self._encoded(form)
        return self._by_start.get(sounds[: min(max((len(sounds) + 1) // 2, 2), 4)], [])

    def _lists(self, form: str) -> list[list[str]]:
        sounds = self._encoded(form)
        starts = (self._by_start[sounds[:length]] for length in range(2, min(len(sounds), 4) + 1))
        return [*(self._by_gap[gap] for gap in _gaps(sounds)), *starts]

    def _encoded(self, form: str) -> str:
        """One character a sound."""
        return "".join(map(self._codes.__getitem__, self.split(form)))


def _gaps(sounds: str) -> Iterable[str]:
    """The word with a gap in place of each sound, and then between each two. Minimal pairs have one in common."""
    for at in range(len(sounds)):
        yield f"{sounds[:at]}{ANY_SOUND}{sounds[at + 1 :]}"
    for at in range(len(sounds) + 1):
        yield f"{sounds[:at]}{ANY_SOUND}{sounds[at:]}"


class Relatedness:
    """Roots are related where their vectors are close, or where they are in one compound."""

    def __init__(self, vectors: Mapping[str, Floats], compounds: Iterable[Sequence[str]]) -> None:
        self._rows = {root: row for row, root in enumerate(vectors)}
        matrix = unit_rows(np.array(list(vectors.values()), np.float32)) if vectors else np.zeros((1, 1))
        # In some spaces all vectors point much the same way, which says nothing of their meanings.
        self._matrix = unit_rows(matrix - matrix.mean(axis=0))
        self._partners: dict[str, set[str]] = defaultdict(set)
        for parts in compounds:
            for part in parts:
                self._partners[part].update(parts)

    def highest(self, root: str, others: Collection[str]) -> float:
        """How related `root` is to the closest of `others`, from 0 to 1."""
        if not self._partners[root].isdisjoint(others):
            return 1.0
        rows = [self._rows[other] for other in others if other in self._rows]
        if root not in self._rows or not rows:
            return 0.0
        return max(float((self._matrix[rows] @ self._matrix[self._rows[root]]).max()), 0.0)
