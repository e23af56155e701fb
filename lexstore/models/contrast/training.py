"""Fits the weights. Every training compound is predicted as a new one would be: from the others."""

from collections.abc import Iterator
from itertools import islice
from math import ceil

import numpy as np

from lexstore.arrays import Floats, Ints
from lexstore.models.base import Pairs
from lexstore.models.contrast.network import Expectation, Weights, softmax_loss
from lexstore.models.contrast.training_index import SIZE_CUES, TrainingIndex

BATCH = 256
EPOCHS = 6
# The weights are few, so a larger lexicon needs no more steps.
MAX_STEPS = 300
NEGATIVE_SAMPLES = 2048
SIZE_SAMPLE = 4096
MOMENTUM, VARIANCE_MOMENTUM = 0.9, 0.999


def batches(count: int, rng: np.random.Generator) -> Iterator[Ints]:
    for _ in range(EPOCHS):
        yield from np.array_split(rng.permutation(count), ceil(count / BATCH))


def train(index: TrainingIndex, pairs: Pairs, rates: tuple[float, float, float], rng: np.random.Generator) -> Weights:
    """Adam, with one rate for each of the weights, falling to zero."""
    weights = Weights.initial(index.points.shape[1])
    moments = [(np.zeros_like(weight), np.zeros_like(weight)) for weight in weights]
    schedule = list(islice(batches(len(pairs), rng), MAX_STEPS))
    for step, rows in enumerate(schedule, 1):
        batch = pairs[rows]
        rivals = rng.choice(len(pairs), min(NEGATIVE_SAMPLES, len(pairs)), replace=False)
        own = index.same_pair(rivals, batch.left[:, None], batch.right[:, None])
        expectation = Expectation(weights, index.features(batch), index.points)
        _, d_points = softmax_loss(expectation.points, index.points[rows], index.points[rivals], own)
        bias_correction = (1 - VARIANCE_MOMENTUM**step) ** 0.5 / (1 - MOMENTUM**step)
        decay = bias_correction * (1 - (step - 1) / len(schedule))
        gradients = expectation.gradients(d_points)
        for weight, gradient, (mean, variance), rate in zip(weights, gradients, moments, rates, strict=True):
            mean += (1 - MOMENTUM) * (gradient - mean)
            variance += (1 - VARIANCE_MOMENTUM) * (gradient**2 - variance)
            weight -= rate * decay * mean / (np.sqrt(variance) + 1e-8)
    return weights


def fit_sizes(index: TrainingIndex, pairs: Pairs) -> Floats:
    """Ridge regression from the size cues to a compound's length and tilt."""
    rows = index.shuffled[:SIZE_SAMPLE]
    parts = np.array_split(rows, ceil(len(rows) / BATCH))
    cues = np.concatenate([index.features(pairs[part]).size_cues for part in parts], dtype=np.float64)
    return np.linalg.solve(cues.T @ cues + np.eye(SIZE_CUES), cues.T @ index.sizes[rows]).astype(np.float32)
