"""CAOSS (Marelli, Gagné and Spalding 2017): one linear map from both constituents to the compound."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from lexstore.arrays import Floats, Mask
from lexstore.models.base import Model, Pairs

# Eigenvalues this far below the largest are rounding noise from single-precision vectors.
RANK_TOLERANCE = 1e-12
FULL_LEVERAGE = 1 - 1e-6


@dataclass
class Caoss(Model):
    """[u v] W by least squares. Where the compounds do not determine W, it is the W of least norm."""

    separable = True
    thread_safe = True

    ridge: float = 0.0
    intercept: bool = False
    weights: Floats = field(init=False, repr=False)
    gram: Floats = field(init=False, repr=False)

    def design(self, pairs: Pairs, dtype: type[np.floating] = np.float64) -> Floats:
        ones = np.ones((len(pairs), int(self.intercept)))
        return np.concatenate([pairs.u, pairs.v, ones], axis=1, dtype=dtype)

    def fit(self, pairs: Pairs, gold: Floats) -> Self:
        return self.solve(*self.sums(pairs, gold))

    def sums(self, pairs: Pairs, gold: Floats) -> tuple[Floats, Floats]:
        design = self.design(pairs)
        return design.T @ design, design.T @ gold

    def refitter(self, pairs: Pairs, gold: Floats) -> Callable[[Mask], Self]:
        gram, moments = self.sums(pairs, gold)

        def fit_without(held_out: Mask) -> Any:
            held_gram, held_moments = self.sums(pairs[held_out], gold[held_out])
            if np.trace(held_gram) > np.trace(gram) / 2:  # a small remainder would drown in the whole's rounding
                return copy(self).fit(pairs[~held_out], gold[~held_out])
            return copy(self).solve(gram - held_gram, moments - held_moments)

        return fit_without

    def solve(self, gram: Floats, moments: Floats) -> Self:
        penalties = np.full(len(gram), self.ridge, dtype=np.float64)
        if self.intercept:
            penalties[-1] = 0
        self.gram = gram + np.diag(penalties)
        self.weights = _least_norm(self.gram, moments)
        return self

    def predict(self, pairs: Pairs) -> Floats:
        return self.design(pairs, np.float32) @ self.weights.astype(np.float32)

    def diagonal_share(self) -> float | None:
        """How much of W's Frobenius norm maps a dimension of either constituent to the same of the compound."""
        width = self.weights.shape[1]
        both = self.weights[: 2 * width].reshape(2, width, width)
        return float(np.linalg.norm(both.diagonal(0, 1, 2)) / np.linalg.norm(both)) if both.any() else None

    def leave_one_out(self, pairs: Pairs, gold: Floats) -> Floats:
        design = self.design(pairs)
        influence = design @ _least_norm(self.gram, np.eye(len(self.gram)))
        leverage = np.einsum("ij,ij->i", influence, design)
        # Such a compound alone spans one direction, so the refit loses that direction from W.
        alone = leverage > FULL_LEVERAGE
        residuals = (gold - design @ self.weights) / np.where(alone, 1, 1 - leverage)[:, None]
        lost = influence[alone]
        residuals[alone] = lost @ self.weights / np.einsum("ij,ij->i", lost, lost)[:, None]
        return (gold - residuals).astype(np.float32)


def _least_norm(gram: Floats, moments: Floats) -> Floats:
    try:
        # This succeeds only where no eigenvalue is negligible, and then the far slower pseudo-inverse is not needed.
        np.linalg.cholesky(gram - RANK_TOLERANCE * np.trace(gram) * np.eye(len(gram)))
    except np.linalg.LinAlgError:
        return np.linalg.pinv(gram, RANK_TOLERANCE, hermitian=True) @ moments
    return np.linalg.solve(gram, moments)
