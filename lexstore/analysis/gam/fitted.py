"""A fitted model, with its AIC, the importance of its terms and their partial effects."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.linalg import block_diag

from lexstore.analysis.gam.design import (
    DesignBlock,
    design_block,
    identifiable,
    level_numbers,
    points_of,
    require_distinct,
    width,
)
from lexstore.analysis.gam.elimination import DenseCoreError
from lexstore.analysis.gam.intercepts import RandomIntercepts
from lexstore.analysis.gam.reml import Reml
from lexstore.analysis.gam.terms import CONSTANT, Term, remainder, sized
from lexstore.errors import LexstoreError

CURVE_POINTS, SURFACE_POINTS = 50, 20
MOST_COEFFICIENTS = 600
# Rounding can stop the search short of its tolerance. With a gradient under this, the AIC is right all the same.
CONVERGED = 0.02
# The search starts with the intercepts' variance at a quarter of the residual's.
FIRST_LOG_PENALTY = float(np.log(4))
IMPORTANCES = pl.Schema(
    {"term": str, "variable": str, "edf": float, "importance": float, "estimate": float, "se": float}
)
EFFECTS = pl.Schema(
    {"term": str, "x_name": str, "x": float, "y_name": str, "y": float, "effect": float, "se": float, "words": int}
)


class Gam:
    """The regression of the column `response` of `rows` on the terms. `fuller` is a fit to them with more terms."""

    def __init__(self, rows: pl.DataFrame, terms: Sequence[Term], fuller: "Gam | None" = None) -> None:
        self.rows = rows
        self.terms = tuple(dict.fromkeys(simpler for term in terms for simpler in sized(term, rows)))
        self._require_enough_words()
        known = fuller._blocks if fuller else {}
        fixed = [term for term in self.terms if not term.is_random]
        self._blocks: dict[Term, DesignBlock] = {term: known.get(term) or design_block(term, rows) for term in fixed}
        if fuller is None:
            require_distinct(list(self._blocks.values()))
        random = [term for term in self.terms if term.is_random]
        start = [fuller._log_random[term] if fuller else FIRST_LOG_PENALTY for term in random]
        try:
            self._fit(random, start)
        except DenseCoreError:
            raise random[-1].refusal("the random intercepts have too many levels that cross each other.") from None
        except np.linalg.LinAlgError:
            raise LexstoreError(f"The model {self.formula} cannot be fitted: its terms are collinear.") from None

    @property
    def formula(self) -> str:
        return f"response ~ {' + '.join(term.in_r for term in self.terms) or 1}"

    def _require_enough_words(self) -> None:
        widths = {term: width(term, self.rows) for term in self.terms}
        needed, words = sum(widths.values()) + 2, self.rows.height
        if needed > MOST_COEFFICIENTS:
            widest = max(widths, key=widths.__getitem__)
            advice = "Lower k." if widest.is_smooth else f'Write s({widest.label}, bs = "re") for random intercepts.'
            limit = f"a model may have {MOST_COEFFICIENTS} in all"
            raise widest.refusal(f"it has {widths[widest]:,} coefficients, and {limit}. {advice}")
        if words < needed:
            raise LexstoreError(f"Too few compounds to regress: there are {words}, and the model needs {needed}.")
        for term in self.terms:
            if term.is_random and self.rows[term.variables[0]].n_unique() == words:
                raise term.refusal("each word has a level of its own, so the intercepts are the residuals.")

    def _fit(self, random: Sequence[Term], start: Sequence[float]) -> None:
        blocks, words = self._blocks.values(), self.rows.height
        response = self.rows["response"].to_numpy().astype(np.float64)
        data = np.column_stack([np.ones(words), *(block.columns for block in blocks), response - response.mean()])
        penalties = block_diag(np.zeros((0, 1)), *(block.penalties for block in blocks))
        gram = data.T @ data
        kept = identifiable(gram[:-1, :-1], ~penalties.any(axis=0))
        used = np.append(kept, True)
        data, gram = data[:, used], gram[np.ix_(used, used)]
        factors = [level_numbers(self.rows[term.variables[0]]) for term in random]
        intercepts = RandomIntercepts(factors) if factors else None
        fit = Reml(data, gram, penalties[:, kept], intercepts).fit(np.array(start))

        weights = np.append(-fit.coefficients, 1)
        residuals = data @ weights
        if intercepts:
            residuals -= intercepts.indicators @ (fit.marginal.intercepts @ weights)
        unexplained, total = residuals @ residuals, gram[-1, -1]
        if not unexplained > total * CONSTANT**2:
            raise LexstoreError(f"The model {self.formula} fits exactly, so it has no AIC. Is a term the response?")
        self.edf = float(fit.edfs.sum() + fit.random_edfs.sum())
        self.aic = float(words * (np.log(2 * np.pi * unexplained / words) + 1) + 2 * (self.edf + 1))
        self.r_squared = float(1 - unexplained / total)
        self.converged = bool((np.abs(fit.score.gradient) < CONVERGED).all())

        # An aliased column comes back with a coefficient of zero, so that each term has all of its own.
        restore = np.eye(len(kept))[:, kept]
        self._coefficients = restore @ fit.coefficients
        self._variance = unexplained / (words - self.edf)
        self._covariance = restore @ fit.covariance @ restore.T * self._variance
        ends = np.cumsum([1, *(block.columns.shape[1] for block in blocks)])
        self._places = dict(zip(self._blocks, map(slice, ends, ends[1:]), strict=False))
        self._edfs = {term: (restore @ fit.edfs)[place].sum() for term, place in self._places.items()}
        self._edfs.update(zip(random, fit.random_edfs, strict=True))
        self._log_random: dict[Term, float] = dict(zip(random, fit.log_random, strict=True))

    def importances(self) -> pl.DataFrame:
        """The AIC that is lost without each term, and without each variable of a surface, with the estimates."""
        rows: list[dict[str, object]] = []
        for term in self.terms:
            others = [other for other in self.terms if other != term]
            whole, *parts = self._estimates(term)
            if len(term.variables) == 2 and term.kind != "ti":
                simpler = {name: [*others, *remainder(term, [name], others)] for name in term.variables}
                parts = [{"variable": name, "importance": self._loss_with(terms)} for name, terms in simpler.items()]
            whole |= {"edf": self._edfs[term], "importance": self._loss_with(others)}
            rows += [row | {"term": term.label} for row in (whole, *parts)]
        return pl.DataFrame(rows, IMPORTANCES)

    def _estimates(self, term: Term) -> list[dict[str, object]]:
        """For the whole term, and then for each level of a factor but the first."""
        if term.is_random:
            return [{"estimate": np.sqrt(self._variance / np.exp(self._log_random[term]))}]
        if term.is_smooth:
            return [{}]
        own, values = self._places[term], self.rows[term.variables[0]]
        pairs = zip(self._coefficients[own], np.sqrt(self._covariance.diagonal()[own]), strict=True)
        rows: list[dict[str, object]] = [{"estimate": value, "se": error} if error else {} for value, error in pairs]
        if values.dtype.is_numeric():
            return rows
        first, *levels = values.unique().sort()
        return [{}, *(row | {"variable": f"{level} - {first}"} for level, row in zip(levels, rows, strict=True))]

    def _loss_with(self, terms: Sequence[Term]) -> float:
        return Gam(self.rows, terms, self).aic - self.aic

    def effects(self) -> pl.DataFrame:
        """The partial effect of each term over numbers, on an even grid and centred over the words."""
        numeric = [term for term in self._blocks if self.rows[term.variables[0]].dtype.is_numeric()]
        return pl.concat([pl.DataFrame(schema=EFFECTS), *map(self._effect, numeric)], how="diagonal_relaxed")

    def _effect(self, term: Term) -> pl.DataFrame:
        values, own = points_of(term, self.rows), self._places[term]
        points = CURVE_POINTS if len(term.variables) == 1 else SURFACE_POINTS
        axes = np.linspace(values.min(axis=0), values.max(axis=0), points).T
        grid = [axis.ravel() for axis in np.meshgrid(*axes, indexing="ij")]
        basis = self._blocks[term].at(np.column_stack(grid))
        variances = (basis @ self._covariance[own, own] * basis).sum(axis=1)
        cells = [np.concatenate([axis[:1], (axis[1:] + axis[:-1]) / 2, axis[-1:]]) for axis in axes]
        return pl.DataFrame(
            {
                "term": term.label,
                **dict(zip(("x_name", "y_name"), term.variables, strict=False)),
                **dict(zip("xy", grid, strict=False)),
                "effect": basis @ self._coefficients[own],
                "se": np.sqrt(variances.clip(0)),
                "words": np.histogramdd(values, cells)[0].ravel().astype(np.int64),
            }
        )
