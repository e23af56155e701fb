"""Chooses N pairs of one item from each of two conditions, with the least sum of squared distances.

This is an assignment problem with side constraints, and has a variable for every possible pair. Column generation
solves its linear relaxation over all of them while it lists only a few, and an integer program chooses among those.
"""

from typing import Any

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linprog, milp
from scipy.sparse import csc_array, eye_array, hstack, vstack
from scipy.spatial import KDTree

from lexstore.arrays import Floats, Ints, Mask

# A missing pair costs more than any imbalance, and imbalance more than distance.
SHORTFALL_COST, IMBALANCE_COST = 1e6, 1e3
MAX_ROUNDS = 40
MIN_NEW_PAIRS = 200
TOLERANCE = 1e-4
# Limits of work rather than of time keep the result the same on every machine.
SOLVER_OPTIONS = {"mip_rel_gap": 0.01, "node_limit": 20}


class Assignment:
    def __init__(self, scores: Floats, is_second: Mask, count: int, uses: Any, max_uses: Floats) -> None:
        """`scores` is items x measures. `uses` is a sparse constituents x items, whose sums `max_uses` limits."""
        self.scores, self.count, self.max_uses = scores, count, max_uses
        self.conditions = np.flatnonzero(~is_second), np.flatnonzero(is_second)
        signed = csc_array((scores * np.where(is_second, -1, 1)[:, None]).T)
        # Each item's coefficients in the constraints on items, on constituents, and on both signs of each imbalance.
        self.coefficients = vstack([eye_array(len(scores)), uses, signed, -signed], "csc")
        self.candidates = np.zeros((0, 2), np.int64)
        self.random = np.random.default_rng(0)

    def solve(self, max_differences: Floats) -> Ints:
        """Rows of a first and a second item, the closest first. They are too few only where no more were found.

        The conditions' means differ by more than `max_differences` only where that cannot be helped.
        """
        limits = np.concatenate([np.ones(len(self.scores)), self.max_uses, np.tile(self.count * max_differences, 2)])
        self._add_candidates(np.zeros(len(self.scores)), np.inf)
        for _ in range(MAX_ROUNDS):
            costs, matrix, rows, counted = self._program()
            relaxed = linprog(costs, matrix, limits[rows], counted, [self.count])
            if not self._add_candidates(
                relaxed.ineqlin.marginals @ self.coefficients[rows], relaxed.eqlin.marginals[0]
            ):
                break
        costs, matrix, rows, counted = self._program()
        constraints = [LinearConstraint(matrix, ub=limits[rows]), LinearConstraint(counted, self.count, self.count)]
        is_pair = np.arange(len(costs)) < len(self.candidates)
        bounds = Bounds(0, np.where(is_pair, 1, np.inf))
        solved = milp(costs, integrality=is_pair, bounds=bounds, constraints=constraints, options=dict(SOLVER_OPTIONS))
        chosen = self.candidates[solved.x[is_pair] > 0.5]
        return chosen[np.argsort(self._distances(chosen), kind="stable")]

    def _distances(self, pairs: Ints) -> Floats:
        return np.square(self.scores[pairs[:, 0]] - self.scores[pairs[:, 1]]).sum(axis=1)

    def _program(self) -> tuple[Floats, Any, Ints, Floats]:
        """The costs, the inequalities that any candidate is in, their rows among all, and the row that counts pairs.

        The variables are the candidates, each measure's excess imbalance, and the number of missing pairs.
        """
        measures, constraints = self.scores.shape[1], self.coefficients.shape[0]
        pairs = self.coefficients[:, self.candidates[:, 0]] + self.coefficients[:, self.candidates[:, 1]]
        balance_rows = np.arange(constraints - 2 * measures, constraints)
        slacks = csc_array(
            (-np.ones(2 * measures), (balance_rows, np.tile(np.arange(measures), 2))), (constraints, measures + 1)
        )
        matrix = hstack([pairs, slacks], "csc")
        rows = np.unique(matrix.indices)
        costs = np.concatenate([self._distances(self.candidates), [IMBALANCE_COST] * measures, [SHORTFALL_COST]])
        counted = np.concatenate([np.ones(len(self.candidates)), np.zeros(measures), [1]])
        return costs, matrix[rows], rows, counted[None]

    def _add_candidates(self, prices: Floats, pair_price: float) -> bool:
        """Adds each item's pair of least reduced cost, for the best items. Says whether any could lower the total."""
        found = np.concatenate(
            [self._partners(prices, *self.conditions), self._partners(prices, *self.conditions[::-1])[:, ::-1]]
        )
        found = np.unique(found, axis=0)
        key = [len(self.scores), 1]
        found = self.random.permutation(found[~np.isin(found @ key, self.candidates @ key)])
        reduced = self._distances(found) - prices[found].sum(axis=1)
        best = np.argsort(reduced, kind="stable")[: max(MIN_NEW_PAIRS, 2 * self.count)]
        self.candidates = np.concatenate([self.candidates, found[best]])
        return bool(len(found) and reduced.min() < pair_price - TOLERANCE)

    def _partners(self, prices: Floats, items: Ints, others: Ints) -> Ints:
        """A price becomes one more coordinate, so that the partner of least reduced cost is the nearest neighbour."""
        points = np.column_stack([self.scores[others], np.sqrt(prices[others].max() - prices[others])])
        queries = np.column_stack([self.scores[items], np.zeros(len(items))])
        # Without jitter, all items with the same measures would ask for the same partner.
        points, queries = (array + self.random.normal(0, 1e-6, array.shape) for array in (points, queries))
        return np.column_stack([items, others[KDTree(points).query(queries)[1]]])
