"""The terms of a formula, and what the data allows of them."""

from collections.abc import Iterable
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

    def without(self, dropped: Iterable[str]) -> list["Term"]:
        """What is left without some variables: the term itself, a curve over its other variable, or nothing."""
        kept = tuple(variable for variable in self.variables if variable not in dropped)
        if kept == self.variables:
            return [self]
        return [Term("s", kept, self.basis)] if kept and self.kind != "ti" else []

    def refusal(self, cause: str) -> LexstoreError:
        return LexstoreError(f"The term {self.label} cannot be fitted: {cause}")


def is_constant(values: pl.Series) -> bool:
    if not values.dtype.is_numeric():
        return values.n_unique() == 1
    numbers = values.to_numpy()
    return bool(np.ptp(numbers) <= CONSTANT * np.abs(numbers).max())


def sized(term: Term, rows: pl.DataFrame) -> list[Term]:
    """The term with mgcv's default k where it has none, or as much of that as its variables have values for."""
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
