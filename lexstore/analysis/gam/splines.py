"""Spline bases, each rotated so that its penalty on wiggliness is diagonal."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.linalg import block_diag, null_space
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import cdist
from scipy.special import xlogy

from lexstore.analysis.gam.centres import spline_centres
from lexstore.arrays import Floats

BLOCK_ROWS = 1024


@dataclass(frozen=True)
class Spline:
    functions: Callable[[Floats], Floats]
    """From points, one a row, to the basis functions' values there. The first function is the constant."""
    penalty: Floats
    """One weight for each function's squared coefficient. It is zero for those that are not wiggly."""

    def centred(self, points: Floats) -> "Spline":
        """The spline's functions that sum to zero over the points."""
        kept = null_space(self.functions(points).mean(axis=0, keepdims=True))
        weights, rotation = np.linalg.eigh(kept.T * self.penalty @ kept)
        weights[: np.count_nonzero(self.penalty == 0) - 1] = 0
        return Spline(lambda at: self.functions(at) @ (kept @ rotation), weights)


def cubic_regression_spline(points: Floats, size: int) -> Spline:
    """mgcv's "cr": natural cubic splines through knots at even quantiles of the distinct values."""
    knots = np.quantile(np.unique(points), np.linspace(0, 1, size))
    curvatures = CubicSpline(knots, np.eye(size), bc_type="natural")(knots, 2)
    # The second derivative is linear between knots, so the integral of its square has this closed form.
    gaps = np.diff(knots)
    overlaps = np.diag(np.append(gaps, 0) + np.append(0, gaps)) / 3 + (np.diag(gaps, 1) + np.diag(gaps, -1)) / 6
    rotation = np.linalg.qr(np.column_stack([np.ones(size), knots - knots.mean()]), mode="complete").Q
    wiggly = curvatures @ rotation[:, 2:]
    weights, turn = np.linalg.eigh(wiggly.T @ overlaps @ wiggly)
    rotation[:, 2:] = rotation[:, 2:] @ turn
    spline = CubicSpline(knots, rotation, bc_type="natural")
    return Spline(lambda at: spline(at[:, 0]), np.concatenate([[0, 0], weights.clip(weights[-1] * 1e-15)]))


def thin_plate_spline(points: Floats, size: int) -> Spline:
    """mgcv's "tp" over one variable or two: a thin plate spline cut to its leading eigenvectors (Wood 2003)."""
    middle, spread = points.mean(axis=0), points.std(axis=0).max()
    centres = (spline_centres(points) - middle) / spread
    kernel = _radial(centres, centres)
    if len(centres) > 10 * size:
        values, vectors = eigsh(kernel, size, v0=np.cos(np.arange(len(centres))))
    else:
        values, vectors = np.linalg.eigh(kernel)
        leading = np.argsort(-np.abs(values))[:size]
        values, vectors = values[leading], vectors[:, leading]
    free = null_space(_plane(centres).T @ vectors)

    def unscaled(at: Floats) -> Floats:
        at = (at - middle) / spread
        blocks = np.split(at, range(BLOCK_ROWS, len(at), BLOCK_ROWS))
        return np.hstack([_plane(at), np.vstack([_radial(block, centres) @ (vectors @ free) for block in blocks])])

    flat = points.shape[1] + 1
    scales = np.sqrt(np.mean(np.hstack([_plane(centres), vectors * values @ free]) ** 2, axis=0))
    scaled = free / scales[flat:]
    weights, turn = np.linalg.eigh(scaled.T * values @ scaled)
    rotation = block_diag(np.eye(flat), turn) / scales[:, None]
    penalty = np.concatenate([np.zeros(flat), weights.clip(weights[-1] * 1e-15)])
    return Spline(lambda at: unscaled(at) @ rotation, penalty)


def _radial(points: Floats, centres: Floats) -> Floats:
    distances = cdist(points, centres)
    squares = distances * distances
    return squares * distances if points.shape[1] == 1 else xlogy(squares, distances)


def _plane(points: Floats) -> Floats:
    return np.column_stack([np.ones(len(points)), points])
