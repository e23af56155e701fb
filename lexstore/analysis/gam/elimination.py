"""Factorises a sparse positive definite matrix, and differentiates its log determinant.

Most levels of crossed factors meet few others. Levels that do not meet each other form a diagonal block, which is
eliminated at little cost. That is repeated until a small, dense core is left.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, lapack
from scipy.sparse import csr_array, diags_array, eye_array

from lexstore.analysis.gam.newton import Derivatives
from lexstore.arrays import Floats, Mask

# Sparse elimination stops paying once the matrix is this small, or this full.
SMALL, DENSE = 200, 0.04
MOST_CORE = 5000


class DenseCoreError(Exception):
    """What is left after the sparse elimination is too large to invert."""


@dataclass(frozen=True)
class Factorisation:
    log_determinant: Derivatives
    solve: Callable[[Floats], Floats]


def factorise(matrix: csr_array, first: list[csr_array], second: dict[tuple[int, int], csr_array]) -> Factorisation:
    """`first` has the matrix's derivative by each parameter, and `second` by each pair i <= j."""
    size = matrix.shape[0]
    if size <= SMALL or matrix.nnz > DENSE * size**2:
        return _factorise_dense(matrix, first, second)
    gone = _independent_set(matrix)
    pivots = matrix.diagonal()[gone]
    inverse = diags_array(1 / pivots)
    identity = eye_array(size, format="csr")
    # The Schur complement is reduce @ matrix @ reduce.T.
    reduce = identity[~gone] - matrix[~gone][:, gone] @ inverse @ identity[gone]
    expand = reduce.T.tocsr()
    slopes = np.array([derivative.diagonal()[gone] / pivots for derivative in first])
    couplings = [derivative[gone] @ expand for derivative in first]
    hessian, reduced = -slopes @ slopes.T, {}
    for (i, j), derivative in second.items():
        hessian[i, j] = hessian[j, i] = hessian[i, j] + (derivative.diagonal()[gone] / pivots).sum()
        crossed = couplings[i].T.tocsr() @ inverse @ couplings[j]
        reduced[i, j] = reduce @ derivative @ expand - crossed - crossed.T
    rest = factorise(reduce @ matrix @ expand, [reduce @ derivative @ expand for derivative in first], reduced)

    def solve(right: Floats) -> Floats:
        solution = expand @ rest.solve(reduce @ right)
        solution[gone] += right[gone] / pivots[:, None]
        return solution

    return Factorisation(Derivatives(np.log(pivots).sum(), slopes.sum(axis=1), hessian) + rest.log_determinant, solve)


def _independent_set(matrix: csr_array) -> Mask:
    """Rows of which no two meet, taken greedily from the sparsest two thirds."""
    degrees, starts = np.diff(matrix.indptr), matrix.indptr
    chosen, blocked = np.zeros((2, len(degrees)), bool)
    for row in np.argsort(degrees, kind="stable")[: len(degrees) * 2 // 3]:
        if not blocked[row]:
            chosen[row] = True
            blocked[matrix.indices[starts[row] : starts[row + 1]]] = True
    return chosen


def _factorise_dense(
    matrix: csr_array, first: list[csr_array], second: dict[tuple[int, int], csr_array]
) -> Factorisation:
    if matrix.shape[0] > MOST_CORE:
        raise DenseCoreError
    factor, _ = cho_factor(matrix.toarray(order="F"), lower=True, overwrite_a=True)
    value = 2 * np.log(factor.diagonal()).sum()
    inverse = np.tril(lapack.dpotri(factor, lower=True, overwrite_c=True)[0])
    inverse += np.tril(inverse, -1).T
    products = [derivative @ inverse for derivative in first]
    hessian = np.zeros((len(first), len(first)))
    for (i, j), derivative in second.items():
        hessian[i, j] = hessian[j, i] = (derivative * inverse).sum() - np.einsum("ab,ba", products[i], products[j])
    gradient = np.array([np.trace(product) for product in products])
    return Factorisation(Derivatives(value, gradient, hessian), lambda right: inverse @ right)
