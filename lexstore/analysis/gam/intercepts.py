"""Random intercepts, integrated out so that the rest of the model is a small dense problem."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from lexstore.analysis.gam.elimination import Factorisation, factorise
from lexstore.analysis.gam.newton import Derivatives
from lexstore.arrays import Floats, Ints


@dataclass(frozen=True)
class Marginal:
    """The model matrix and the response, as D = [X y], once the intercepts Z are integrated out.

    The derivatives are by each factor's log penalty, which is the log of the residual variance over its own.
    """

    gram: Floats
    """D' V^-1 D, where V is the response's covariance in units of the residual variance."""
    first: Floats
    second: Floats
    log_determinant: Derivatives
    """Of V."""
    intercepts: Floats
    """The intercepts that each column of D would get as the response."""

    @staticmethod
    def without_intercepts(gram: Floats) -> "Marginal":
        nothing = Derivatives(0.0, np.zeros(0), np.zeros((0, 0)))
        size = len(gram)
        return Marginal(gram, np.zeros((0, size, size)), np.zeros((0, 0, size, size)), nothing, np.zeros((0, size)))


class RandomIntercepts:
    def __init__(self, factors: Sequence[Ints]) -> None:
        """Each factor has the number of each word's level."""
        words = len(factors[0])
        self.sizes = np.array([levels.max() + 1 for levels in factors])
        indicators = [csr_array((np.ones(words), levels, np.arange(words + 1))) for levels in factors]
        self.indicators = hstack(indicators, format="csr")
        self._counts = (self.indicators.T @ self.indicators).tocsr()
        self._factor_of = np.repeat(np.arange(len(factors)), self.sizes)

    def marginal(self, data: Floats, gram: Floats, log_penalties: Floats) -> Marginal:
        count = len(self.sizes)
        weights = np.exp(log_penalties)[:, None] * (self._factor_of == np.arange(count)[:, None])
        factorised, sums = self._factorised(weights), self.indicators.T @ data
        intercepts = factorised.solve(sums)
        penalised = weights[:, :, None] * intercepts
        first = intercepts.T @ penalised
        crossed = penalised.mT[:, None] @ np.array([factorised.solve(columns) for columns in penalised])
        second = np.eye(count)[:, :, None, None] * first - crossed - crossed.mT
        prior = Derivatives(-self.sizes @ log_penalties, -self.sizes.astype(np.float64), np.zeros((count, count)))
        return Marginal(gram - sums.T @ intercepts, first, second, factorised.log_determinant + prior, intercepts)

    def _factorised(self, weights: Floats) -> Factorisation:
        first = [diags_array(row).tocsr() for row in weights]
        zero = csr_array(self._counts.shape)
        pairs = combinations_with_replacement(range(len(first)), 2)
        second = {(i, j): first[i] if i == j else zero for i, j in pairs}
        return factorise(sum(first, self._counts), first, second)
