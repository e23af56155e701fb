"""Chooses N pairs of one item from each of two conditions, with the least sum of squared distances.

This is an assignment problem with side constraints, and has a variable for every possible pair. Column generation
solves its linear relaxation while it lists only a few of them. Where that solution has fractions of pairs, a dive
fixes one pair after another. For a small N, an integer program then chooses among all the pairs that the dive used.
"""

from math import ceil
from typing import Any

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linprog, milp
from scipy.sparse import csc_array, eye_array, hstack, vstack
from scipy.spatial import KDTree

from lexstore.arrays import Floats, Ints, Mask

# A missing pair costs more than any imbalance, and imbalance more than distance.
SHORTFALL_COST, IMBALANCE_COST = 1e6, 1e3
MAX_ROUNDS, MAX_DIVE_ROUNDS = 40, 6
MIN_NEW_PAIRS = 200
PARTNERS = 8
# Each step of a dive fixes one in this many of the pairs that are still open.
DIVE_STEPS = 12
# For more pairs than this, the integer program takes seconds and seldom improves on the dive.
MAX_POLISHED = 15
TOLERANCE = 1e-4
# Limits of work rather than of time keep the result the same on every machine.
SOLVER_OPTIONS = {"mip_rel_gap": 0.01, "node_limit": 20}
NO_PAIRS: Ints = np.zeros((0, 2), np.int64)


class Assignment:
    def __init__(self, scores: Floats, is_second: Mask, count: int, uses: Any, max_uses: Floats) -> None:
        """`scores` is items x measures. `uses` is a sparse constituents x items, whose sums `max_uses` limits."""
        self.scores, self.count, self.max_uses = scores, count, max_uses
        self.conditions = np.flatnonzero(~is_second), np.flatnonzero(is_second)
        signed = csc_array((scores * np.where(is_second, -1, 1)[:, None]).T)
        # Each item's coefficients in the constraints on items, on constituents, and on both signs of each imbalance.
        self.coefficients = vstack([eye_array(len(scores)), uses, signed, -signed], "csc")
        self.capacities = len(scores) + len(max_uses)
        self.random = np.random.default_rng(0)

    def solve(self, max_differences: Floats) -> Ints:
        """Rows of a first and a second item, the closest first. They are too few only where no more were found.

        The conditions' means differ by more than `max_differences` only where that cannot be helped.
        """
        limits = np.concatenate([np.ones(len(self.scores)), self.max_uses, np.tile(self.count * max_differences, 2)])
        closest = self._cheapest(NO_PAIRS, limits, np.zeros(len(self.scores)))[0]
        chosen, used = self._dive(closest, limits)
        if len(used) > len(chosen) and self.count <= MAX_POLISHED:
            polished = self._integer_solution(np.unique(np.concatenate([used, closest]), axis=0), limits)
            chosen = min(chosen, polished, key=lambda pairs: self._cost(pairs, limits))
        return chosen[np.argsort(self._distances(chosen), kind="stable")]

    def _dive(self, candidates: Ints, limits: Floats) -> tuple[Ints, Ints]:
        """A solution, and all the pairs that any relaxation on the way had a share of."""
        chosen, used = NO_PAIRS, [NO_PAIRS]
        while len(chosen) < self.count:
            left = limits - self._columns(chosen).sum(axis=1)
            rounds = MAX_DIVE_ROUNDS if len(chosen) else MAX_ROUNDS
            candidates, shares = self._relax(
                candidates[self._fit(candidates, left)], left, self.count - len(chosen), rounds
            )
            if shares.max(initial=0) < TOLERANCE:
                break
            used.append(candidates[shares >= TOLERANCE])
            chosen = np.concatenate([chosen, self._rounded(candidates, shares, left)])
        return chosen, np.unique(np.concatenate(used), axis=0)

    def _rounded(self, candidates: Ints, shares: Floats, limits: Floats) -> Ints:
        """The whole pairs of a relaxed solution, and a few with the next largest shares where they still fit."""
        is_whole = shares > 1 - 1e-6
        chosen, fractional = candidates[is_whole], np.flatnonzero(~is_whole & (shares >= TOLERANCE))
        most = ceil(shares[fractional].sum() / DIVE_STEPS)
        for place in fractional[np.argsort(-shares[fractional], kind="stable")[:most]]:
            if self._fit(candidates[[place]], limits - self._columns(chosen).sum(axis=1))[0]:
                chosen = np.concatenate([chosen, candidates[[place]]])
        return chosen

    def _relax(self, candidates: Ints, limits: Floats, count: int, rounds: int) -> tuple[Ints, Floats]:
        """Column generation. Gives the candidates with those that it added, and each one's share in the solution."""
        new = NO_PAIRS
        for _ in range(rounds):
            candidates = np.concatenate([candidates, new])
            costs, matrix, rows, counted = self._program(candidates)
            relaxed = linprog(costs, matrix, limits[rows], counted, [count])
            prices = relaxed.ineqlin.marginals @ self.coefficients[rows]
            new, reduced_costs = self._cheapest(candidates, limits, prices)
            if reduced_costs.min(initial=np.inf) >= relaxed.eqlin.marginals[0] - TOLERANCE:
                break
        return candidates, relaxed.x[: len(candidates)]

    def _integer_solution(self, candidates: Ints, limits: Floats) -> Ints:
        costs, matrix, rows, counted = self._program(candidates)
        constraints = [LinearConstraint(matrix, ub=limits[rows]), LinearConstraint(counted, self.count, self.count)]
        is_pair = np.arange(len(costs)) < len(candidates)
        bounds = Bounds(0, np.where(is_pair, 1, np.inf))
        solved = milp(costs, integrality=is_pair, bounds=bounds, constraints=constraints, options=dict(SOLVER_OPTIONS))
        return NO_PAIRS if solved.x is None else candidates[solved.x[is_pair] > 0.5]

    def _distances(self, pairs: Ints) -> Floats:
        return np.square(self.scores[pairs[:, 0]] - self.scores[pairs[:, 1]]).sum(axis=1)

    def _columns(self, pairs: Ints) -> Any:
        return self.coefficients[:, pairs[:, 0]] + self.coefficients[:, pairs[:, 1]]

    def _cost(self, pairs: Ints, limits: Floats) -> float:
        imbalance = np.maximum(self._columns(pairs).sum(axis=1) - limits, 0).sum()
        return self._distances(pairs).sum() + IMBALANCE_COST * imbalance + SHORTFALL_COST * (self.count - len(pairs))

    def _fit(self, pairs: Ints, limits: Floats) -> Mask:
        return self._within(self._columns(pairs), limits)

    def _within(self, columns: Any, limits: Floats) -> Mask:
        """Whether each column by itself keeps within the limits on items and constituents."""
        entries = columns.tocoo()
        too_many = (entries.row < self.capacities) & (entries.data > limits[entries.row])
        return np.bincount(entries.col[too_many], minlength=columns.shape[1]) == 0

    def _program(self, candidates: Ints) -> tuple[Floats, Any, Ints, Floats]:
        """The costs, the inequalities that any candidate is in, their rows among all, and the row that counts pairs.

        The variables are the candidates, each measure's excess imbalance, and the number of missing pairs.
        """
        measures, constraints = self.scores.shape[1], self.coefficients.shape[0]
        places = np.arange(self.capacities, constraints), np.tile(np.arange(measures), 2)
        slacks = csc_array((-np.ones(2 * measures), places), (constraints, measures + 1))
        matrix = hstack([self._columns(candidates), slacks], "csc")
        rows = np.unique(matrix.indices)
        costs = np.concatenate([self._distances(candidates), [IMBALANCE_COST] * measures, [SHORTFALL_COST]])
        counted = np.concatenate([np.ones(len(candidates)), np.zeros(measures), [1]])
        return costs, matrix[rows], rows, counted[None]

    def _cheapest(self, known: Ints, limits: Floats, prices: Floats) -> tuple[Ints, Floats]:
        """New pairs of least reduced cost, at most one for each item, and those costs."""
        is_free = self._within(self.coefficients, limits)
        firsts, seconds = (items[is_free[items]] for items in self.conditions)
        if not len(firsts) or not len(seconds):
            return NO_PAIRS, np.zeros(0)
        asked = np.concatenate([self._partners(prices, firsts, seconds), self._partners(prices, seconds, firsts)])
        pairs, key = np.where(np.isin(asked[:, :1], firsts), asked, asked[:, ::-1]), [len(self.scores), 1]
        allowed = self._fit(pairs, limits) & ~np.isin(pairs @ key, known @ key)
        pairs = pairs[allowed][np.unique(asked[allowed, 0], return_index=True)[1]]
        pairs = self.random.permutation(np.unique(pairs, axis=0))
        reduced_costs = self._distances(pairs) - prices[pairs].sum(axis=1)
        best = np.argsort(reduced_costs, kind="stable")[: max(MIN_NEW_PAIRS, 2 * self.count)]
        return pairs[best], reduced_costs[best]

    def _partners(self, prices: Floats, items: Ints, others: Ints) -> Ints:
        """Rows of an item and a partner, best first. With a price as one more coordinate, the best is the nearest."""
        points = np.column_stack([self.scores[others], np.sqrt(prices[others].max() - prices[others])])
        queries = np.column_stack([self.scores[items], np.zeros(len(items))])
        # Without jitter, all items with the same measures would ask for the same partners.
        points, queries = (array + self.random.normal(0, 1e-6, array.shape) for array in (points, queries))
        count = min(PARTNERS, len(others))
        return np.column_stack([items.repeat(count), others[KDTree(points).query(queries, count)[1]].ravel()])
