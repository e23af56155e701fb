"""Splits vectors into the shape that correlation sees and the size that it ignores, and joins them again."""

from dataclasses import dataclass

import numpy as np

from lexstore.arrays import Floats, standard_rows, unit_rows

# Added to variances whose mean is 1, so that whitening cannot blow up a nearly empty direction.
VARIANCE_FLOOR = 0.2
# Lengths that differ by less than this share are alike, as in a space of unit vectors.
MIN_LENGTH_SPREAD = 0.05
LENGTH_LIMIT = 4.0


def log_lengths(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors.astype(np.float64), axis=1)
    return np.log(np.maximum(lengths, np.finfo(np.float32).tiny))


def shapes_of(vectors: Floats) -> Floats:
    # Double precision, because squares of very long or short vectors leave the range of single.
    return standard_rows(vectors.astype(np.float64)).astype(np.float32)


@dataclass(frozen=True)
class Space:
    """Coordinates in which the training compounds are centred, partly whitened and about 1 long."""

    centre: Floats
    whitening: Floats
    half_whitening: Floats  # its square root
    colouring: Floats  # undoes the whitening, up to a factor
    usual_log_length: float
    length_spread: float

    @classmethod
    def of(cls, gold: Floats, whitening_power: float) -> "Space":
        shapes = shapes_of(gold)
        centre = shapes.mean(axis=0)
        shapes -= centre
        variances, axes = np.linalg.eigh((shapes.T @ shapes).astype(np.float64) / len(gold))
        total = max(variances.sum(), 1e-6)
        stretch = (variances / total * len(variances) + VARIANCE_FLOOR) ** -whitening_power
        stretch /= np.sqrt(max(variances @ stretch**2, 1e-6))
        lengths = log_lengths(gold)
        spread = max(float(lengths.std()), MIN_LENGTH_SPREAD)
        whitening = (axes * stretch @ axes.T).astype(np.float32)
        half_whitening = (axes * np.sqrt(stretch) @ axes.T).astype(np.float32)
        colouring = (axes * (stretch.mean() / stretch) @ axes.T).astype(np.float32)
        return cls(centre, whitening, half_whitening, colouring, float(lengths.mean()), spread)

    def points(self, vectors: Floats) -> Floats:
        return (shapes_of(vectors) - self.centre) @ self.whitening

    def sizes(self, vectors: Floats) -> Floats:
        """Two columns: the standardised log length, and the tilt (the cosine with a vector of ones)."""
        lengths = (log_lengths(vectors) - self.usual_log_length) / self.length_spread
        tilts = unit_rows(vectors.astype(np.float64)).mean(axis=1) * np.sqrt(vectors.shape[1])
        return np.column_stack([lengths.clip(-LENGTH_LIMIT, LENGTH_LIMIT), tilts]).astype(np.float32)

    def vectors(self, shapes: Floats, sizes: Floats) -> Floats:
        """Vectors of these sizes that correlate perfectly with `shapes`."""
        lengths = np.exp(self.usual_log_length + self.length_spread * sizes[:, :1].astype(np.float64))
        # A tilt of 1 would leave no shape.
        tilts = sizes[:, 1:].clip(-0.999, 0.999)
        units = standard_rows(shapes) * np.sqrt(1 - tilts**2) + tilts / np.sqrt(shapes.shape[1])
        return (lengths * units).astype(np.float32)
