"""Steering the kernels: the temperature, and the price that holds the number of compounds within bounds.

Both are derived from the pool, so that qualities on any scale are searched alike.
"""

import math

import numpy as np

from lexstore.search.engine.state_layout import Layout, State

HOT, COLD = 0.2, 0.025
"""The temperatures to cool between, as shares of what a worsening edit loses on average."""
FINE = 0.05
"""The last temperature is at most this share of the gains' interquartile range."""
COOLING = 0.88
"""The share of the search that goes from hot to cold."""
SMOOTHING = 0.2
PRICE_LIMIT = 200


class Control:
    """One worker's temperature, reuse penalty and price of a compound (an augmented Lagrangian)."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.penalty = layout.penalty
        self.price = 0.0
        self.loss = 1.0
        self.temperature = 0.0
        self.max_step = math.ceil(math.sqrt(len(layout.ideas)))
        """The most compounds by which the count is pushed at once; a larger push would overshoot."""

    def cool(self, progress: float) -> None:
        """Fall geometrically from hot to cold, and on to a fine polish, as `progress` goes from 0 to 1."""
        hot, cold = HOT * self.loss, COLD * self.loss
        # Where the count or a few outliers dominate the losses, small differences need a colder end.
        fine = min(cold / 2, FINE * self.layout.spread) or cold / 2
        self.temperature = math.exp(np.interp(progress, [0, COOLING, 1], np.log([hot, cold, fine])))

    def learn(self, state: State, loss: float) -> None:
        """After a sweep: track the mean loss, and move the price towards the one that gives the count."""
        self.loss += SMOOTHING * ((loss or self.loss) - self.loss)
        count = int(state.totals[0]["count"])
        low, high = self._target()
        missing = min(max(count, low), high) - count
        near = self.temperature * min(max(missing / self.max_step, -1), 1)
        far = self.loss * missing / len(self.layout.ideas) / 2
        price = self.price + max(near, far, key=abs)
        is_range = self.layout.min_compounds < self.layout.max_compounds
        self.set_price(0.0 if is_range and price * self.price < 0 else price)

    def set_price(self, price: float) -> None:
        """Bounded, since it would grow for ever where the pool cannot give the count."""
        limit = PRICE_LIMIT * (1 + 8 * abs(self.penalty))
        self.price = float(np.clip(price, -limit, limit))

    def use_soft_bounds(self, state: State) -> None:
        """Let the count stray a little, which lets an edit in one place pay for one in another."""
        count = int(state.totals[0]["count"])
        low, high = self._target()
        low, high = min(low, count + self.max_step), max(high, count - self.max_step)
        self._set_objective(state, self.price, self.temperature / self.max_step, low, high)

    def use_penalised_bounds(self, state: State, stiffness: float) -> None:
        """Keep the price, and charge `stiffness` times the square of any excess."""
        self._set_objective(state, self.price, stiffness, self.layout.min_compounds, self.layout.max_compounds)

    def use_hard_bounds(self, state: State) -> None:
        """Put the count before anything that an edit can gain."""
        prohibitive = 100.0 * (1 + abs(self.penalty)) * (len(self.layout.ideas) + len(self.layout.pinned))
        self._set_objective(state, 0.0, prohibitive, self.layout.min_compounds, self.layout.max_compounds)

    def _target(self) -> tuple[int, int]:
        """The counts to steer for. A price is only there to hold the count at one of its bounds."""
        least, most = self.layout.min_compounds, self.layout.max_compounds
        return most if self.price < 0 else least, least if self.price > 0 else most

    def _set_objective(self, state: State, price: float, stiffness: float, low: int, high: int) -> None:
        totals = state.totals[0]
        totals["penalty"], totals["price"], totals["stiffness"] = self.penalty, price, stiffness
        totals["low"], totals["high"] = low, high
