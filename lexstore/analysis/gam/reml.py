"""Penalised least squares, with the penalties chosen by restricted maximum likelihood (Wood 2011)."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import block_diag, cho_factor, cho_solve

from lexstore.analysis.gam.intercepts import Marginal, RandomIntercepts
from lexstore.analysis.gam.newton import Derivatives, minimise, positive_inverse
from lexstore.arrays import Floats

# The least residual sum of squares, as a share of the total, that rounding lets us tell from none.
EXACT = 1e-12
NEAR = 0.3


@dataclass(frozen=True)
class PenalisedFit:
    score: Derivatives
    """Minus the restricted log likelihood, up to a constant, with the residual variance profiled out."""
    log_smoothing: Floats
    coefficients: Floats
    covariance: Floats
    """The coefficients' posterior covariance, in units of the residual variance."""
    edfs: Floats
    """Each coefficient's effective degrees of freedom."""
    marginal: Marginal
    log_random: Floats

    @property
    def random_edfs(self) -> Floats:
        shrunk = np.einsum("ab,iab->i", self.covariance, self.marginal.first[:, :-1, :-1])
        return -self.marginal.log_determinant.gradient - shrunk


class Reml:
    """`data` is the model matrix with the response as its last column. Each row of `penalties` is a diagonal."""

    def __init__(self, data: Floats, gram: Floats, penalties: Floats, random: RandomIntercepts | None) -> None:
        self._data, self._gram, self._penalties, self._random = data, gram, penalties, random
        self._penalised = penalties.any(axis=0)
        self._residual_df = len(data) - np.count_nonzero(~self._penalised)

    def fit(self, log_random: Floats) -> PenalisedFit:
        """The search starts from `log_random`, and like mgcv's from smooths whose data outweigh their penalties."""
        weights = (self._penalties > 0) @ self._gram.diagonal()[:-1]
        start = np.log(weights / self._penalties.sum(axis=1) / 10)
        random = self._random
        if random is None:
            return self._smoothed(Marginal.without_intercepts(self._gram), start, log_random)

        latest: PenalisedFit | None = None

        # Each value of the variances costs a large factorisation, so the cheap smoothing is done in full for each.
        def profiled(log_random: Floats) -> PenalisedFit:
            nonlocal latest
            marginal = random.marginal(self._data, self._gram, log_random)
            # Near the last variances, going on from their smoothing keeps to one minimum, so the score is smooth.
            near = latest if latest and np.abs(log_random - latest.log_random).max() < NEAR else None
            fit = latest = self._smoothed(marginal, near.log_smoothing if near else start, log_random)
            joint, count = self._evaluate(marginal, fit.log_smoothing, log_random, jointly=True).score, len(start)
            mixed = joint.hessian[count:, :count]
            adjustment = mixed @ positive_inverse(joint.hessian[:count, :count])
            hessian = joint.hessian[count:, count:] - adjustment @ mixed.T
            return replace(fit, score=Derivatives(joint.value, joint.gradient[count:], hessian))

        return minimise(profiled, log_random)

    def _smoothed(self, marginal: Marginal, start: Floats, log_random: Floats) -> PenalisedFit:
        return minimise(lambda log_smoothing: self._evaluate(marginal, log_smoothing, log_random), start)

    def _evaluate(
        self, marginal: Marginal, log_smoothing: Floats, log_random: Floats, jointly: bool = False
    ) -> PenalisedFit:
        """The derivatives are by the smoothing parameters, and if `jointly` then by the random intercepts' too."""
        penalties = np.exp(log_smoothing)[:, None] * self._penalties
        total, gram = penalties.sum(axis=0), marginal.gram
        factor = cho_factor(gram[:-1, :-1] + np.diag(total), check_finite=False)
        covariance = cho_solve(factor, np.eye(len(total)), check_finite=False)
        coefficients = cho_solve(factor, gram[:-1, -1], check_finite=False)
        deviance = max(gram[-1, -1] - gram[:-1, -1] @ coefficients, EXACT * self._gram[-1, -1])

        # These are each parameter's first derivatives: of the normal equations' two sides, and of the deviance.
        products, pulls = covariance * penalties[:, None, :], penalties * coefficients
        slopes = pulls @ coefficients
        traces = np.einsum("iaa->i", products)
        curvatures, trace_curvatures = np.diag(slopes), np.diag(traces)
        shares = penalties[:, self._penalised] / total[self._penalised]
        prior_gradient, prior_hessian = -shares.sum(axis=1), shares @ shares.T - np.diag(shares.sum(axis=1))
        if jointly:
            residual, first, second = np.append(coefficients, -1), marginal.first, marginal.second
            products = np.concatenate([products, covariance @ first[:, :-1, :-1]])
            pulls = np.vstack([pulls, first[:, :-1] @ residual])
            slopes, traces = np.append(slopes, first @ residual @ residual), np.einsum("iaa->i", products)
            curvatures = block_diag(curvatures, second @ residual @ residual)
            trace_curvatures = block_diag(trace_curvatures, np.einsum("ab,ijab", covariance, second[..., :-1, :-1]))
            prior_gradient = np.append(prior_gradient, marginal.log_determinant.gradient)
            prior_hessian = block_diag(prior_hessian, marginal.log_determinant.hessian)

        determinants = 2 * np.log(factor[0].diagonal()).sum() - np.log(total[self._penalised]).sum()
        value = self._residual_df * np.log(deviance) + determinants + marginal.log_determinant.value
        gradient = self._residual_df * slopes / deviance + traces + prior_gradient
        curvatures = (curvatures - 2 * pulls @ covariance @ pulls.T - np.outer(slopes, slopes) / deviance) / deviance
        trace_curvatures = trace_curvatures - np.tensordot(products, products, ((1, 2), (2, 1)))
        hessian = self._residual_df * curvatures + trace_curvatures + prior_hessian
        score, edfs = Derivatives(value / 2, gradient / 2, hessian / 2), 1 - covariance.diagonal() * total
        return PenalisedFit(score, log_smoothing, coefficients, covariance, edfs, marginal, log_random)
