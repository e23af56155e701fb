"""What the search engine is asked and what it answers, with a check that is independent of it."""

from dataclasses import dataclass, field

import numpy as np

from lexstore.arrays import Floats, Ints
from lexstore.choices import Objective


def _no_rows() -> Ints:
    return np.empty(0, dtype=np.int64)


@dataclass(frozen=True)
class Pool:
    """Candidate compounds, one a row. Words are ids below `n_words`; a row's three words all differ."""

    idea: Ints
    left: Ints
    right: Ints
    quality: Floats
    n_words: int

    def pairs(self) -> Ints:
        """A number for each row that is the same for the same two parts in either order."""
        lower = np.minimum(self.left, self.right).astype(np.int64)
        return lower * self.n_words + np.maximum(self.left, self.right)

    def uses(self, rows: Ints) -> Ints:
        """For each word, the number of `rows` that it is a part of."""
        return np.bincount(np.concatenate([self.left[rows], self.right[rows]]), minlength=self.n_words)


@dataclass(frozen=True)
class Goal:
    """What makes one legal vocabulary better than another.

    Coming as near `min_compounds` as the pool allows goes before the score. `ratio` ignores `threshold` and
    `reuse_penalty`.
    """

    objective: Objective = "net"
    threshold: float = 0.0
    reuse_penalty: float = 0.0
    min_compounds: int = 0
    max_compounds: int | None = None
    max_uses: Ints | None = None
    """For each word, the most compounds that it may be a part of."""
    pinned: Ints = field(default_factory=_no_rows)
    """Rows that must be chosen. They are legal together, and stay even where they alone exceed a limit."""
    bonus: Floats | None = None
    """For each row, quality that counts while searching but not in the reported score."""
    start: Ints = field(default_factory=_no_rows)
    """Rows of a vocabulary to start from. Those that are no longer legal are dropped."""


@dataclass(frozen=True)
class Budget:
    """When to stop: at whichever limit comes first, or with neither, after a default number of iterations."""

    iterations: int | None = None
    seconds: float | None = None
    seed: int = 0


@dataclass(frozen=True)
class Outcome:
    """The best vocabulary found, as ascending pool rows."""

    rows: Ints
    score: float
    iterations: int
    seconds: float
    trace: list[tuple[float, int, float]]
    """Seconds, iterations and score at each new best vocabulary."""
    interrupted: bool = False


def score(pool: Pool, goal: Goal, rows: Ints) -> float:
    """The objective's value for the vocabulary made of `rows`, without any bonus. With no rows it is 0."""
    rows = np.asarray(rows, dtype=np.int64)
    quality = float(pool.quality[rows].sum(dtype=np.float64))
    squares = int(np.square(pool.uses(rows)).sum())
    if goal.objective == "ratio":
        return quality / squares if squares else 0.0
    return quality - goal.threshold * len(rows) - goal.reuse_penalty * squares


def violations(pool: Pool, rows: Ints, goal: Goal | None = None) -> list[str]:
    """The rules that `rows` break: those of any legal vocabulary, and the goal's pins and upper limits."""
    rows = np.asarray(rows, dtype=np.int64)
    uses = pool.uses(rows)
    broken = {
        "an idea has two compounds": len(np.unique(pool.idea[rows])) < len(rows),
        "a compound has the same part twice": (pool.left[rows] == pool.right[rows]).any(),
        "a part is itself a compound": uses[pool.idea[rows]].any(),
        "two ideas share a pair": len(np.unique(pool.pairs()[rows])) < len(rows),
    }
    if goal is not None:
        broken["a pinned compound is missing"] = not np.isin(goal.pinned, rows).all()
        if goal.max_compounds is not None:
            broken["there are too many compounds"] = len(rows) > max(goal.max_compounds, len(goal.pinned))
        if goal.max_uses is not None:
            allowed = np.maximum(goal.max_uses, pool.uses(np.asarray(goal.pinned, dtype=np.int64)))
            broken["a root is used too often"] = (uses > allowed).any()
    return [rule for rule, is_broken in broken.items() if is_broken]
