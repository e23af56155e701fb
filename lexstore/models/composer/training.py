"""Fits the weights. Every training compound is predicted as a new one would be: from the others."""

from collections.abc import Iterator
from itertools import islice
from math import ceil

import numpy as np

from lexstore.arrays import Floats, Ints
from lexstore.models.base import Pairs
from lexstore.models.composer.hyperparameters import Hyperparameters
from lexstore.models.composer.network import Expectation, Weights, softmax_loss
from lexstore.models.composer.training_index import SIZE_CUES, TrainingIndex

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


def batch_gradients(
    weights: Weights,
    index: TrainingIndex,
    batch: Pairs,
    targets: Floats,
    settings: Hyperparameters,
    rng: np.random.Generator,
) -> Weights:
    """The gradients of a sampled softmax loss."""
    count, width = index.points.shape
    negatives = rng.choice(count, min(NEGATIVE_SAMPLES, ceil(count * (settings.novel_share or 1))), replace=False)
    features = index.features(batch, hidden=negatives if settings.novel_share else None)
    dropout_mask: Floats | float = 1.0
    if settings.dropout:
        kept = rng.random((len(batch), 2 * width), np.float32) >= settings.dropout
        dropout_mask = kept / np.float32(1 - settings.dropout)
    expectation = Expectation(weights, features, index.points, dropout_mask)
    own = index.same_pair(negatives, batch.left[:, None], batch.right[:, None])
    _, d_points = softmax_loss(expectation.points, targets, index.points[negatives], own, settings.inverse_temperature)
    return expectation.gradients(d_points)


def train(index: TrainingIndex, pairs: Pairs, settings: Hyperparameters) -> Weights:
    """Adam, with one rate for each of the weights, falling to zero."""
    rng, weights = np.random.default_rng([settings.seed, 1]), Weights.initial(index.points.shape[1])
    rates = settings.attention_rate, settings.gate_rate, settings.mapping_rate
    moments = [(np.zeros_like(weight), np.zeros_like(weight)) for weight in weights]
    schedule = list(islice(batches(len(pairs), rng), MAX_STEPS))
    for step, rows in enumerate(schedule, 1):
        gradients = batch_gradients(weights, index, pairs[rows], index.points[rows], settings, rng)
        bias_correction = (1 - VARIANCE_MOMENTUM**step) ** 0.5 / (1 - MOMENTUM**step)
        decay = bias_correction * (1 - (step - 1) / len(schedule))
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
