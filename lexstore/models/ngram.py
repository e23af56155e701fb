"""A linear map from spelling to meaning, which knows nothing of constituents."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np

from lexstore.arrays import Floats
from lexstore.models.base import Model, Pairs

LENGTHS = (2, 3)
START, END = "\x02", "\x03"
TOLERANCE = 1e-6
MAX_STEPS = 2000
# This many dimensions are solved together, which keeps the solver's arrays in the processor's cache.
DIMENSIONS_AT_ONCE = 32


def ngrams(word: str) -> Iterator[str]:
    """The whole word counts too, as in fastText. So no word's n-grams are a mix of other words'."""
    marked = START + word + END
    yield marked
    for length in LENGTHS:
        yield from (marked[at : at + length] for at in range(len(marked) - length + 1))


class Ngram(Model):
    """The least-squares map of least norm from the n-grams that a word has. It fits training words exactly."""

    thread_safe = True

    columns: dict[str, int]
    weights: Floats

    def fit(self, pairs: Pairs, gold: Floats) -> Self:
        seen = dict.fromkeys(gram for word in pairs.spelling for gram in ngrams(word))
        self.columns = {gram: column for column, gram in enumerate(seen)}
        design = self.design(pairs.spelling)
        # Most n-grams are in one word only. They add to the diagonal of X X', and need no product.
        is_shared = design.sum(axis=0) > 1
        shared, diagonal = design[:, is_shared], design[:, ~is_shared].sum(axis=1)[:, None]
        parts = np.array_split(gold, -(-gold.shape[1] // DIMENSIONS_AT_ONCE), axis=1)
        self.weights = design.T @ np.hstack([_solve(shared, diagonal, part) for part in parts])
        return self

    def design(self, words: Iterable[str]) -> Any:
        from scipy.sparse import csr_array

        rows = [sorted({self.columns[gram] for gram in ngrams(word) if gram in self.columns}) for word in words]
        columns, starts = [column for row in rows for column in row], np.cumsum([0, *map(len, rows)])
        return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), len(self.columns)))

    def predict(self, pairs: Pairs) -> Floats:
        return self.design(pairs.spelling) @ self.weights


def _solve(shared: Any, diagonal: Floats, targets: Floats) -> Floats:
    """Conjugate gradients on (S S' + D) a = targets. SciPy's solvers take one column at a time."""

    def dots(first: Floats, second: Floats) -> Floats:
        return np.einsum("ij,ij->j", first, second) + np.finfo(np.float32).tiny

    solution, residual, direction = np.zeros_like(targets), targets.copy(), targets.copy()
    error = dots(residual, residual)
    threshold = error.sum() * TOLERANCE**2 + 2 * len(error) * np.finfo(np.float32).tiny
    for _ in range(MAX_STEPS):
        if error.sum() <= threshold:
            break
        image = shared @ (shared.T @ direction) + diagonal * direction
        step = error / dots(direction, image)
        solution += step * direction
        residual -= step * image
        error, before = dots(residual, residual), error
        direction *= error / before
        direction += residual
    return solution
