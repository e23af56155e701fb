"""One thread's share of the search."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexstore.arrays import Ints
from lexstore.search.engine.control import Control
from lexstore.search.engine.local import anneal, fuse
from lexstore.search.engine.state import TOLERANCE, restore
from lexstore.search.engine.state_layout import Layout, State
from lexstore.search.engine.tree import new_nodes, search_trees

EXPLORATION = 1.0
"""UCT's constant, as a multiple of what a worsening edit loses on average."""
MIN_EDITS = 128
"""Small pools are swept several times in an iteration, so that few iterations still solve them."""


@dataclass(frozen=True)
class Solution:
    """A legal vocabulary at rest: each word's row or ROOT, and how it ranks."""

    choices: Ints
    missing: int
    """How many compounds it has fewer than was asked; negative where it has too many."""
    merit: float
    """The objective, with any bonus, in the kernels' units."""

    def beats(self, other: "Solution") -> bool:
        """Too many compounds are never allowed, and too few go before the objective."""
        mine = (self.missing >= 0, -abs(self.missing), self.merit)
        return mine > (other.missing >= 0, -abs(other.missing), other.merit + TOLERANCE)


class Worker:
    """Searches on from a vocabulary of its own, `chain`, and fuses it into `draft`, the best so far."""

    def __init__(self, layout: Layout, seed: np.random.SeedSequence) -> None:
        self.layout, self.control = layout, Control(layout)
        self.chain, self.draft = (layout.new_state(int(number)) for number in seed.generate_state(2))
        self.nodes = new_nodes()
        self.scratch = np.empty((2, len(layout.empty.words)), np.int64)
        self.sweep = np.tile(layout.ideas, math.ceil(MIN_EDITS / max(len(layout.ideas), 1)))

    def warm_ups(self) -> list[Callable[[], object]]:
        """For each kernel, a call that only has numba compile it or load it from its cache."""
        nothing = self.sweep[:0]
        return [
            lambda: restore(self.draft, nothing),
            lambda: anneal(self.draft, nothing, 0.0),
            lambda: fuse(self.draft, nothing, nothing, nothing),
            lambda: search_trees(self.draft, self.nodes, nothing, 0, 0.0),
        ]

    def start(self, choices: Ints) -> Solution:
        """Complete the given vocabulary by descent, and measure the price and the losses around it."""
        control = self.control
        restore(self.draft, choices)
        given = self.snapshot()
        if self.layout.is_ratio:
            # Few roots are used more than twice, which puts the ratio near a third of a quality.
            control.penalty = float(self.draft.rows["gain"].mean()) / 3
        control.use_penalised_bounds(self.draft, 0.0)
        self.descend(2)
        control.loss = self.descend(1) or control.loss
        price = self.repair_count()
        found = self.snapshot()
        # A count that descent cannot reach is at or past the pool's limit, where it outweighs quality.
        control.set_price(8 * price if found.missing else price)
        restore(self.chain, found.choices)
        control.use_penalised_bounds(self.chain, 0.0)
        control.loss = anneal(self.chain, self.sweep, 0.0) or control.loss
        return found if found.beats(given) else given

    def adopt(self, best: Solution) -> None:
        """Make `best` the draft."""
        if self.layout.is_ratio:
            # Dinkelbach's method: with the best ratio as the penalty, any net gain is a better ratio.
            self.control.penalty = best.merit
        restore(self.draft, best.choices)
        self.control.use_hard_bounds(self.draft)

    def iterate(self, progress: float) -> None:
        """One iteration, `progress` of the way from the first to the last."""
        control = self.control
        control.cool(progress)
        control.use_soft_bounds(self.chain)
        loss = anneal(self.chain, self.sweep, control.temperature)
        # Trees get most of their simulations late, when the heat no longer undoes their gains.
        self.grow_trees(self.chain, math.ceil(len(self.sweep) * (0.1 + progress**4)))
        control.learn(self.chain, loss)

    def grow_trees(self, state: State, simulations: int) -> None:
        """Improve the chain or the draft by Monte Carlo tree search."""
        search_trees(state, self.nodes, self.layout.ideas, simulations, EXPLORATION * self.control.loss)

    def best_solution(self) -> Solution:
        """The best that can be made of the chain and the draft together."""
        self.grow_trees(self.draft, len(self.sweep) // 2)
        searched = self.snapshot()
        restore(self.draft, self.chain.words["row"].copy())
        self.control.use_soft_bounds(self.draft)
        self.descend(2)
        return self.combine(searched)

    def combine(self, other: Solution) -> Solution:
        """Fuse the draft with `other`. The result is no worse than `other`."""
        self.control.use_soft_bounds(self.draft)
        fuse(self.draft, other.choices, *self.scratch)
        self.repair_count(gradually=other.missing == 0)
        fused = self.snapshot()
        if not fused.beats(other):
            fused, other = other, fused
            restore(self.draft, fused.choices)
        self.control.use_hard_bounds(self.draft)
        fuse(self.draft, other.choices, *self.scratch)
        result = self.snapshot()
        return result if result.beats(fused) else fused

    def repair_count(self, gradually: bool = True) -> float:
        """Bring the draft's count within bounds, `gradually` by the cheapest edits first.

        Returns about how much the price of a compound would have to change to do the same.
        """
        push = 0.0
        for doubling in range(-6, 4) if gradually else ():
            if not (missing := self._missing()):
                break
            push = math.copysign(self.control.loss * 2.0**doubling, missing)
            self.control.use_penalised_bounds(self.draft, abs(push) / (2 * abs(missing) - 1))
            self.descend(1)
        self.control.use_hard_bounds(self.draft)
        before = None
        while (missing := self._missing()) and missing != before:
            before = missing
            self.descend(1)
        return push / 2

    def snapshot(self) -> Solution:
        """The draft as it is now."""
        totals = self.draft.totals[0]
        gain, squares = float(totals["gain"]), int(totals["squares"])
        merit = gain / max(squares, 1) if self.layout.is_ratio else gain - self.layout.penalty * squares
        return Solution(self.draft.words["row"].copy(), self._missing(), merit)

    def descend(self, sweeps: int) -> float:
        """Sweep the draft, keeping only improvements. Returns the last sweep's mean loss."""
        return [anneal(self.draft, self.sweep, 0.0) for _ in range(sweeps)][-1]

    def _missing(self) -> int:
        count = int(self.draft.totals[0]["count"])
        return min(max(count, self.layout.min_compounds), self.layout.max_compounds) - count
