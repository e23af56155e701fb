"""The arrays that the kernels work on, and how a pool and a goal become them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexstore.arrays import Floats, Ints, Mask
from lexstore.search.problem import Goal, Pool

Records = NDArray[Any]

# NumPy scalars, since numba compiles a function once more for each plain constant that it is called with.
ROOT: Any = np.int64(-1)
NOBODY: Any = np.int64(-1)
BLOCKED = 1 << 28
"""The load of a word that cannot be a part just now."""
MAX_DEPTH = 10
"""The most choices that are forced in one edit."""
ROWS_PER_PART = 48


def record(integers: str, floats: str = "", width: type = np.int64) -> np.dtype[Any]:
    """A record type with the given space-separated field names."""
    fields = [(name, np.float64) for name in floats.split()], [(name, width) for name in integers.split()]
    return np.dtype([*fields[0], *fields[1]], align=True)


ROW = record("idea left right pair", "gain", np.int32)
PART_ROW = record("idea other_part", "gain", np.int32)
WORD = record("row uses cap first_link held_in queued_in first_row end_row first_part_row end_part_row")
LINK = record("previous next", width=np.int32)
CHANGE = record("idea row")
TOTALS = record(
    "count squares count_before squares_before low high edit changes queued random rollout_moves",
    "gain gain_before penalty price stiffness",
)


class State(NamedTuple):
    """A legal vocabulary, kept so that a change and its effect on the objective take constant time.

    The kernels maximise `gain - penalty * squares + price * count - stiffness * excess ** 2`, where
    `squares` sums each root's uses squared and `excess` is how far `count` lies outside `low` to `high`.
    """

    rows: Records
    """The candidates, by idea and then best first. Shared and never written."""
    rows_by_part: Records
    """By word, the candidates that most want it as a part. Shared and never written."""
    words: Records
    load: Records
    """What one more use of each word would add to `squares`, or BLOCKED."""
    links: Records
    """Linked lists of each root's users. Links 2i and 2i + 1 are idea i's left and right part."""
    pair_owner: Records
    journal: Records
    """The rows that the current edit replaced, to undo it."""
    queue: Records
    """The ideas that the current edit disturbed, to be decided again."""
    totals: Records


@dataclass(frozen=True)
class Layout:
    """A problem as the kernels see it. Pins are folded into `empty`, so no kernel knows of them."""

    empty: State
    ideas: Ints
    """The words that have candidates."""
    pool_rows: Ints
    """For each of the state's rows, its row in the pool."""
    pinned: Ints
    is_ratio: bool
    penalty: float
    spread: float
    """The interquartile range of the rows' gains."""
    min_compounds: int
    max_compounds: int

    def new_state(self, seed: int) -> State:
        """A vocabulary of the pins alone, with its own stream of random numbers."""
        state = State(self.empty.rows, self.empty.rows_by_part, *(array.copy() for array in self.empty[2:]))
        state.totals["random"] = seed
        return state

    def in_pool(self, choices: Ints) -> Ints:
        """The pool rows of a vocabulary that is given as each word's row or ROOT."""
        return np.sort(np.concatenate([self.pinned, self.pool_rows[choices[choices != ROOT]]]))


def lay_out(pool: Pool, goal: Goal) -> Layout:
    """Arrange the rows that could be chosen. Gains are scaled to at most 1, so one tolerance fits all."""
    pinned = np.unique(np.asarray(goal.pinned, dtype=np.int64))
    gain = pool.quality.astype(np.float64) + (0.0 if goal.bonus is None else goal.bonus)
    penalty = 0.0
    if goal.objective == "net":
        gain, penalty = gain - goal.threshold, goal.reuse_penalty
    unit = max(float(np.abs(gain).max(initial=0.0)), abs(penalty)) or 1.0
    gain, penalty = gain / unit, penalty / unit

    words = np.zeros(pool.n_words, WORD)
    words["row"], words["first_link"], words["uses"] = ROOT, NOBODY, pool.uses(pinned)
    words["cap"] = BLOCKED if goal.max_uses is None else goal.max_uses
    usable = _fits_pins(pool, pinned, words)
    if goal.objective == "net" and goal.min_compounds <= len(pinned) and penalty >= 0:
        usable &= gain > 2 * penalty
    pool_rows = np.flatnonzero(usable)
    pool_rows = pool_rows[_by_group(pool.idea[pool_rows], gain[pool_rows])]

    rows = np.zeros(len(pool_rows), ROW)
    for name, column in {"idea": pool.idea, "left": pool.left, "right": pool.right, "gain": gain}.items():
        rows[name] = column[pool_rows]
    pairs, rows["pair"] = np.unique(pool.pairs()[pool_rows], return_inverse=True)
    words["first_row"], words["end_row"] = _spans(rows["idea"], pool.n_words)
    rows_by_part = _rows_by_part(rows, words)
    ideas = np.flatnonzero(words["end_row"] > words["first_row"])

    totals = np.zeros(1, TOTALS)
    totals["count"], totals["gain"] = len(pinned), gain[pinned].sum()
    totals["squares"] = np.square(words["uses"]).sum()
    room = len(ideas) + 64
    empty = State(
        rows=rows,
        rows_by_part=rows_by_part,
        words=words,
        load=(2 * words["uses"] + 1).astype(np.int32),
        links=np.zeros(2 * pool.n_words, LINK),
        pair_owner=np.full(len(pairs), NOBODY, np.int32),
        # Each compound can be displaced once, and each idea in the queue is released and chosen once.
        journal=np.zeros(3 * room + 8 * MAX_DEPTH, CHANGE),
        queue=np.zeros(room, np.int64),
        totals=totals,
    )
    most = len(pinned) + len(ideas)
    if goal.max_compounds is not None:
        most = min(most, max(goal.max_compounds, len(pinned)))
    spread = float(np.ptp(np.percentile(rows["gain"], [25, 75]))) if len(rows) else 0.0
    least = min(goal.min_compounds, most)
    return Layout(empty, ideas, pool_rows, pinned, goal.objective == "ratio", penalty, spread, least, most)


def _fits_pins(pool: Pool, pinned: Ints, words: Records) -> Mask:
    """Which rows are legal beside the pinned ones."""
    can_be_idea, can_be_part = words["uses"] == 0, words["uses"] < words["cap"]
    can_be_idea[pool.idea[pinned]] = can_be_part[pool.idea[pinned]] = False
    pairs = pool.pairs()
    pair_is_free = ~np.isin(pairs, pairs[pinned])
    return can_be_idea[pool.idea] & can_be_part[pool.left] & can_be_part[pool.right] & pair_is_free


def _rows_by_part(rows: Records, words: Records) -> Records:
    """Under each word, the rows with it as a part, nearest their idea's best first. Notes the spans."""
    part = np.concatenate([rows["left"], rows["right"]])
    shortfall = rows["gain"] - rows["gain"][words["first_row"][rows["idea"]]]
    order = _by_group(part, np.tile(shortfall, 2))
    first, _ = _spans(part, len(words))
    order = order[np.arange(len(order)) - first[part[order]] < ROWS_PER_PART]
    rows_by_part = np.zeros(len(order), PART_ROW)
    rows_by_part["idea"], rows_by_part["gain"] = np.tile(rows["idea"], 2)[order], np.tile(rows["gain"], 2)[order]
    rows_by_part["other_part"] = np.concatenate([rows["right"], rows["left"]])[order]
    words["first_part_row"], words["end_part_row"] = _spans(part[order], len(words))
    return rows_by_part


def _by_group(group: Ints, merit: Floats) -> Ints:
    return np.lexsort((-merit, group))


def _spans(group: Ints, n_groups: int) -> tuple[Ints, Ints]:
    sizes = np.bincount(group, minlength=n_groups)
    ends = np.cumsum(sizes)
    return ends - sizes, ends
