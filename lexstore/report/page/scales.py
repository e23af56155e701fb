"""Shows a regression's variables and effects in the units that they were measured in."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from lexstore.analysis.gam.formula import Variable, parse_formula
from lexstore.analysis.item_columns import LOGGED
from lexstore.arrays import Floats
from lexstore.report.page.contents import Row
from lexstore.report.page.wording import enumerated, heading, in_sentence

Function = Callable[[Floats], Floats]
FUNCTIONS: dict[str | None, tuple[Function, Function]] = {
    "log": (np.log, np.exp),
    "log2": (np.log2, np.exp2),
    "log10": (np.log10, lambda values: 10**values),
    "log1p": (np.log1p, np.expm1),
    "sqrt": (np.sqrt, np.square),
}
"""Each function that a formula may apply, with its inverse."""
ROUND_STEPS = [1, 2, 5, 10]


@dataclass(frozen=True)
class Scales:
    run: Row

    def variable(self, column: str) -> Variable:
        """The measure behind a column of the regression, and the function of it that was regressed."""
        for known in self.run["variables"] or ():
            if known["name"] == column:
                return Variable(known["measure"], known["applied"])
        # Runs of format 1 did not list their variables.
        if f"log({column.removeprefix('log_')})" in self.run["covariates"] and column.startswith("log_"):
            return Variable(column.removeprefix("log_"), "log1p")
        return Variable(column, "log1p" if column in LOGGED else None)

    def name(self, column: str) -> str:
        return heading(self.variable(column).column)

    def names(self, formula: str) -> list[str]:
        """Those of all the variables in a formula or a term."""
        return list(dict.fromkeys(self.name(column) for column in parse_formula(formula).variables))

    def term_name(self, term: str) -> str:
        first, *others = self.names(term)
        return f"{enumerated([first, *map(in_sentence, others)])} together" if others else first

    def set_ticks(self, axis: Axis, column: str) -> None:
        """The axis keeps the regression's scale, and its ticks name round values of the measure itself."""
        applied, limits = self.variable(column).function, axis.get_data_interval()
        if applied not in FUNCTIONS:
            axis.set_major_locator(MaxNLocator(5, steps=ROUND_STEPS, integer=column == "length"))
            return
        function, inverse = FUNCTIONS[applied]
        low, high = inverse(np.array(limits)) * [1 - 1e-6, 1 + 1e-6]
        # ln(1 + x) leaves no room between 0 and 1.
        smallest = max(low, 1) if applied == "log1p" else low
        if applied == "sqrt" or high < 8 * smallest:
            values = np.asarray(MaxNLocator(5, steps=ROUND_STEPS, integer=high >= 2).tick_values(low, high))
        else:
            decades = np.log10(high / smallest)
            steps = (1, 2, 5) if decades < 2.3 else (1,)
            powers = range(int(np.floor(np.log10(smallest))), int(np.log10(high)) + 1, 1 + int(decades // 5))
            values = np.array([0, *(step * 10.0**power for power in powers for step in steps)])
        values = values[(low <= values) & (values <= high)]
        axis.set_ticks(function(values), [f"{value:,.12g}" for value in values])

    @property
    def is_time(self) -> bool:
        return self.run["response"] in ("rt", None)

    @property
    def effect_name(self) -> str:
        return "Change in reaction time (ms)" if self.is_time else f"Change in {self.run['response']}"

    @property
    def reference(self) -> str:
        typical = float(self._untransformed(np.array(self.run["mean_response"])))
        return f"a typical word's {typical:,.0f} ms" if self.is_time else f"a typical word's {typical:.3g}"

    def effect(self, effects: Floats) -> Floats:
        """What an effect on the transformed response does to a word at its mean."""
        mean = np.array(self.run["mean_response"])
        return self._untransformed(mean + effects) - self._untransformed(mean)

    def _untransformed(self, responses: Floats) -> Floats:
        if self.run["transform"] == "inverse":
            # Far from the data, a wide interval can pass zero, where a time would be infinite.
            return -1000 / np.minimum(responses, self.run["mean_response"] / 10)
        return np.exp(responses) if self.run["transform"] == "log" else responses
