"""CAOSS (Marelli, Gagné and Spalding 2017): one linear map from both constituents to the compound."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from lexstore.arrays import Floats, Ints, Mask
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
    basis: Floats | None = field(default=None, init=False, repr=False)
    """With fewer compounds than inputs, an orthonormal basis of their span. W lies there, and is solved there."""
    coefficients: Floats = field(init=False, repr=False)
    """W in the coordinates of `basis`, with the intercept as its last row."""
    gram: Floats = field(init=False, repr=False)

    @classmethod
    def with_weights(cls, weights: Floats, intercepts: Floats) -> Self:
        """An earlier fit, which can predict but not leave out."""
        model = cls(intercept=True)
        model.coefficients = np.vstack([weights, intercepts])
        return model

    def weights(self, columns: Ints | slice = slice(None)) -> Floats:
        """Those columns of W, with the intercept as the last row if there is one."""
        chosen = self.coefficients[:, columns]
        if self.basis is None:
            return chosen
        rank = self.basis.shape[1]
        return np.vstack([self.basis @ chosen[:rank], chosen[rank:]])

    def design(self, pairs: Pairs, dtype: type[np.floating] = np.float64) -> Floats:
        inputs = [pairs.u, pairs.v] if self.basis is None else [np.hstack([pairs.u, pairs.v]) @ self.basis]
        return np.concatenate([*inputs, np.ones((len(pairs), int(self.intercept)))], axis=1, dtype=dtype)

    def fit(self, pairs: Pairs, gold: Floats) -> Self:
        return self.choose_basis(pairs).solve(*self.sums(pairs, gold))

    def choose_basis(self, pairs: Pairs) -> Self:
        is_wide = 0 < len(pairs) < 2 * pairs.u.shape[1]
        self.basis = np.linalg.qr(np.hstack([pairs.u, pairs.v], dtype=np.float64).T).Q if is_wide else None
        return self

    def sums(self, pairs: Pairs, gold: Floats) -> tuple[Floats, Floats]:
        design = self.design(pairs)
        return design.T @ design, design.T @ gold

    def refitter(self, pairs: Pairs, gold: Floats) -> Callable[[Mask], Self]:
        whole = copy(self).choose_basis(pairs)
        gram, moments = whole.sums(pairs, gold)

        def fit_without(held_out: Mask) -> Any:
            held_gram, held_moments = whole.sums(pairs[held_out], gold[held_out])
            if np.trace(held_gram) > np.trace(gram) / 2:  # a small remainder would drown in the whole's rounding
                return copy(self).fit(pairs[~held_out], gold[~held_out])
            return copy(whole).solve(gram - held_gram, moments - held_moments)

        return fit_without

    def solve(self, gram: Floats, moments: Floats) -> Self:
        penalties = np.full(len(gram), self.ridge, dtype=np.float64)
        if self.intercept:
            penalties[-1] = 0
        self.gram = gram + np.diag(penalties)
        self.coefficients = _least_norm(self.gram, moments)
        return self

    def predict(self, pairs: Pairs) -> Floats:
        return self.design(pairs, np.float32) @ self.coefficients.astype(np.float32)

    def diagonal_share(self) -> float | None:
        """How much of W's Frobenius norm maps a dimension of either constituent to the same of the compound."""
        mapping = self.coefficients[: len(self.coefficients) - self.intercept]
        width = mapping.shape[1]
        if self.basis is None:
            diagonals = mapping.reshape(2, width, width).diagonal(0, 1, 2)
        else:
            diagonals = np.einsum("swk,kw->sw", self.basis.reshape(2, width, -1), mapping)
        return float(np.linalg.norm(diagonals) / np.linalg.norm(mapping)) if mapping.any() else None

    def leave_one_out(self, pairs: Pairs, gold: Floats) -> Floats:
        design = self.design(pairs)
        influence = design @ _least_norm(self.gram, np.eye(len(self.gram)))
        leverage = np.einsum("ij,ij->i", influence, design)
        # Such a compound alone spans one direction, so the refit loses that direction from W.
        alone = leverage > FULL_LEVERAGE
        residuals = (gold - design @ self.coefficients) / np.where(alone, 1, 1 - leverage)[:, None]
        lost = influence[alone]
        residuals[alone] = lost @ self.coefficients / np.einsum("ij,ij->i", lost, lost)[:, None]
        return (gold - residuals).astype(np.float32)


def _least_norm(gram: Floats, moments: Floats) -> Floats:
    try:
        # This succeeds only where no eigenvalue is negligible, and then the far slower pseudo-inverse is not needed.
        np.linalg.cholesky(gram - RANK_TOLERANCE * np.trace(gram) * np.eye(len(gram)))
    except np.linalg.LinAlgError:
        return np.linalg.pinv(gram, RANK_TOLERANCE, hermitian=True) @ moments
    return np.linalg.solve(gram, moments)
