"""The terms of a formula, and what the data allows of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl

from lexstore.errors import LexstoreError

Kind = Literal["linear", "s", "te", "ti"]
Basis = Literal["tp", "cr", "re"]

CURVE_KNOTS, SURFACE_KNOTS, TENSOR_KNOTS, LEAST_KNOTS = 10, 30, 5, 3
# Values that differ by less than this share of their size differ by single-precision rounding.
CONSTANT = 1e-5


@dataclass(frozen=True)
class Term:
    """A linear term, which is a factor where its column is text, or one of mgcv's smooths."""

    kind: Kind
    variables: tuple[str, ...]
    basis: Basis = "cr"
    knots: tuple[int, ...] = ()
    """mgcv's k: one for `s`, and one a variable for a tensor. Empty leaves it to `sized`."""

    @property
    def is_random(self) -> bool:
        return self.basis == "re"

    @property
    def is_smooth(self) -> bool:
        return self.kind != "linear" and not self.is_random

    @property
    def label(self) -> str:
        return self._written(', bs = "re"' if self.is_random else "")

    @property
    def in_r(self) -> str:
        if not self.knots:
            return self.label
        knots = self.knots[0] if len(self.knots) == 1 else f"c{self.knots}"
        return self._written(f', bs = "{self.basis}", k = {knots}')

    def _written(self, options: str) -> str:
        names = ", ".join(self.variables)
        return names if self.kind == "linear" else f"{self.kind}({names}{options})"

    def refusal(self, cause: str) -> LexstoreError:
        return LexstoreError(f"The term {self.label} cannot be fitted: {cause}")


def without_variables(terms: Sequence[Term], dropped: Collection[str]) -> list[Term]:
    """The terms that have none of these variables, and the remainders of those that do."""
    whole = [term for term in terms if not set(term.variables) & set(dropped)]
    kept: list[Term] = []
    for term in terms:
        kept += [term] if term in whole else remainder(term, dropped, [*whole, *kept])
    return kept


def remainder(term: Term, dropped: Collection[str], others: Sequence[Term]) -> list[Term]:
    """The curve that is left of a surface without one of its variables, unless one of the others has it."""
    smoothed = {name for other in others if other.is_smooth and other.kind != "ti" for name in other.variables}
    rest = tuple(name for name in term.variables if name not in dropped and name not in smoothed)
    return [Term("s", rest, term.basis)] if rest and term.kind != "ti" else []


def is_constant(values: pl.Series) -> bool:
    if not values.dtype.is_numeric():
        return values.n_unique() == 1
    numbers = values.to_numpy()
    return bool(np.ptp(numbers) <= CONSTANT * np.abs(numbers).max())


def sized(term: Term, rows: pl.DataFrame) -> list[Term]:
    """The term with mgcv's default k where it has none, or as much of that as its variables have values for."""
    if term.is_random and rows[name := term.variables[0]].dtype.is_numeric():
        raise term.refusal(f'mgcv would make a slope of the number {name}. Write s(factor({name}), bs = "re").')
    if not term.is_smooth:
        return [term]
    for variable in term.variables:
        if not rows[variable].dtype.is_numeric():
            raise term.refusal(f'{variable} is not a number. Write it alone, or as s({variable}, bs = "re").')
    if term.kind == "s":
        counts = [rows.select(term.variables).n_unique()]
        default = CURVE_KNOTS if len(term.variables) == 1 else SURFACE_KNOTS
    else:
        counts, default = [rows[variable].n_unique() for variable in term.variables], TENSOR_KNOTS
    if term.knots:
        for knots, count in zip(term.knots, counts, strict=True):
            if knots > count:
                raise term.refusal(f"k is {knots}, and these words have only {count} distinct values. Lower k.")
        return [term]
    if min(counts) >= least_knots(term):
        return [replace(term, knots=tuple(min(count, default) for count in counts))]
    if len(term.variables) == 1:
        return [Term("linear", term.variables)]
    if term.kind == "te":
        return [simpler for variable in term.variables for simpler in sized(Term("s", (variable,)), rows)]
    raise term.refusal(f"these words have only {min(counts)} distinct values for it.")


def least_knots(term: Term) -> int:
    """One more than the functions that go unpenalised: a constant and a slope for each variable of one spline."""
    return len(term.variables) + 2 if term.kind == "s" else LEAST_KNOTS
