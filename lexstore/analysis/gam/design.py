"""Turns terms into columns of the model matrix, with their penalties."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import polars as pl

from lexstore.analysis.gam.splines import cubic_regression_spline, thin_plate_spline
from lexstore.analysis.gam.terms import Term
from lexstore.arrays import Floats, Ints, Mask

SPLINES = {"cr": cubic_regression_spline, "tp": thin_plate_spline}
# A column counts as a combination of others when less than this share of its length is left without them.
ALIASED = 1e-6


@dataclass(frozen=True)
class DesignBlock:
    """One term's columns, centred over the words."""

    term: Term
    columns: Floats
    penalties: Floats
    """One row a smoothing parameter, with a weight for each column."""
    at: Callable[[Floats], Floats]
    """The columns at other values of the variables. A factor's values are the numbers of its levels."""

    @property
    def unpenalised(self) -> Mask:
        return self.penalties.sum(axis=0) == 0


def level_numbers(values: pl.Series) -> Ints:
    return values.rank("dense").to_numpy().astype(np.intp) - 1


def points_of(term: Term, rows: pl.DataFrame) -> Floats:
    columns = (rows[name] for name in term.variables)
    numbers = [values.to_numpy() if values.dtype.is_numeric() else level_numbers(values) for values in columns]
    return np.column_stack(numbers).astype(np.float64)


def width(term: Term, rows: pl.DataFrame) -> int:
    """How many columns the term has. Random intercepts have none, as they are kept apart."""
    if term.kind == "ti":
        return int(np.prod(np.subtract(term.knots, 1)))
    if term.is_smooth:
        return int(np.prod(term.knots)) - 1
    values = rows[term.variables[0]]
    return 0 if term.is_random else 1 if values.dtype.is_numeric() else values.n_unique() - 1


def design_block(term: Term, rows: pl.DataFrame) -> DesignBlock:
    points = points_of(term, rows)
    functions: Callable[[Floats], Floats]
    if term.kind == "s":
        spline = SPLINES[term.basis](points, term.knots[0])
        functions, penalties = lambda at: spline.functions(at)[:, 1:], spline.penalty[None, 1:]
    elif term.is_smooth:
        functions, penalties = _tensor_product(term, points)
    elif rows[term.variables[0]].dtype.is_numeric():
        functions, penalties = lambda at: at, np.zeros((0, 1))
    else:
        levels = np.arange(1, width(term, rows) + 1)
        functions, penalties = lambda at: (at == levels).astype(np.float64), np.zeros((0, len(levels)))
    columns = functions(points)
    means = columns.mean(axis=0)
    return DesignBlock(term, columns - means, penalties, lambda at: functions(at) - means)


def _tensor_product(term: Term, points: Floats) -> tuple[Callable[[Floats], Floats], Floats]:
    """Each function of one margin times each of the other. `ti` leaves out the margins' own effects."""
    first, second = (cubic_regression_spline(points[:, [axis]], term.knots[axis]) for axis in (0, 1))
    if term.kind == "ti":
        first, second = first.centred(points[:, :1]), second.centred(points[:, 1:])
    # The intercept stands for the product of two constants.
    kept = slice(1 if term.kind == "te" else 0, None)

    def functions(at: Floats) -> Floats:
        products = first.functions(at[:, :1])[:, :, None] * second.functions(at[:, 1:])[:, None, :]
        return products.reshape(len(at), -1)[:, kept]

    penalties = [np.repeat(first.penalty, len(second.penalty)), np.tile(second.penalty, len(first.penalty))]
    return functions, np.array(penalties)[:, kept]


def identifiable(gram: Floats, unpenalised: Mask) -> Mask:
    """False for each unpenalised column that earlier ones add up to, as in x + s(x). The fit is the same without it."""
    kept, places = np.ones(len(gram), bool), np.flatnonzero(unpenalised)
    left = gram[np.ix_(places, places)]
    for step, place in enumerate(places):
        kept[place] = left[step, step] > ALIASED**2 * gram[place, place]
        if kept[place]:
            left[step:, step:] -= np.outer(left[step:, step], left[step, step:] / left[step, step])
    return kept


def require_distinct(blocks: Sequence[DesignBlock]) -> None:
    """Refuses smooths that share a curve. mgcv drops some of their columns, and its result depends on which."""
    for first, second in combinations([block for block in blocks if block.term.is_smooth], 2):
        if shared := [name for name in first.term.variables if name in second.term.variables]:
            straight = _overlap(first.columns[:, first.unpenalised], second.columns[:, second.unpenalised])
            if _overlap(first.columns, second.columns) > straight:
                raise second.term.refusal(
                    f"{first.term.label} has the same curve over {shared[0]}. "
                    "Give each variable one s(), and write the interactions with ti()."
                )


def _overlap(first: Floats, second: Floats) -> int:
    """The number of dimensions that two sets of columns have in common."""

    def rank(columns: Floats) -> int:
        return int(np.linalg.matrix_rank(columns / np.linalg.norm(columns, axis=0).clip(1e-300), tol=ALIASED))

    return rank(first) + rank(second) - rank(np.hstack([first, second]))
