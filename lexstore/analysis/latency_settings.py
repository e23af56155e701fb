"""The choices of a latency run: checks them, and fills in the defaults that depend on each other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

from lexstore.analysis.gam.formula import parse_formula, parse_variable
from lexstore.analysis.regressions import variant_names
from lexstore.choices import Fit, Transform
from lexstore.errors import LexstoreError, option, require_one_of

FITS_IN_ORDER = ("leave_one_out", "in_sample")
"""In sample a word helps to predict itself, so that fit comes second."""
OWN_FORMULA = "formula"
"""What stands for the variant where the user gave the formula."""
ERROR_RATE_LIMIT = 0.3
INVERSE = re.compile(r"(?:I\s*)?\(?\s*-\s*1000\s*/\s*([^()]+?)\s*\)?")


def default_transform(response: str) -> str:
    return "inverse" if response == "rt" else "none"


def default_error_rate(response: str) -> float:
    """A limit on errors would cut off one end of a response such as accuracy, so only times have one."""
    return ERROR_RATE_LIMIT if response == "rt" else 1.0


@dataclass(frozen=True)
class LatencySettings:
    """The columns of `latency_runs` that the user chooses."""

    dataset: str | None
    models: Sequence[str] | None
    fits: Sequence[str]
    variants: Sequence[str]
    covariates: Sequence[str]
    condition: str | None
    max_error_rate: float | None
    transform: str | None
    response: str | None
    formula: str | None

    def checked(self) -> "LatencySettings":
        for fit in self.fits:
            require_one_of("fit", fit, get_args(Fit))
        variants, covariates = list(self.variants), list(self.covariates)
        if self.formula is not None and variants not in (["proximities"], [OWN_FORMULA]):
            raise LexstoreError(f"Give {option('formula')} or {option('variants')}, not both.")
        response, transform = self._response()
        limit = default_error_rate(response) if self.max_error_rate is None else self.max_error_rate
        if not 0 <= limit <= 1:
            raise LexstoreError(f"The error-rate limit is a share from 0 to 1, not {limit:g}.")
        variants = variant_names(variants) if self.formula is None else [OWN_FORMULA]
        return replace(
            self, variants=variants, covariates=covariates, max_error_rate=limit, transform=transform, response=response
        )

    def _response(self) -> tuple[str, str]:
        """The measure and its transform. The left side of a formula means what it would in R."""
        if self.transform is not None:
            require_one_of("transform", self.transform, get_args(Transform))
        left_side = None if self.formula is None else parse_formula(self.formula).response
        if left_side is None or left_side == "response":
            name = self.response or "rt"
            return name, self.transform or default_transform(name)
        inverse = INVERSE.fullmatch(left_side)
        variable = parse_variable(inverse[1] if inverse else left_side)
        if variable is None or variable.function not in (None, "log"):
            raise LexstoreError(f"The response {left_side} cannot be read. Write a measure x, log(x) or -1000/x.")
        transform = "inverse" if inverse else variable.function or self.transform or "none"
        if self.response not in (None, variable.column) or self.transform not in (None, transform):
            given = option("transform" if self.response in (None, variable.column) else "response")
            raise LexstoreError(f"The formula's response is {left_side}, and {given} says otherwise. Leave one out.")
        return variable.column, transform
