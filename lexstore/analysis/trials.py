"""Tries one model on many splits."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from lexstore.analysis.retrieval import TILE_ROWS, Targets
from lexstore.analysis.shortlist import LEAST_TARGETS, Shortlist
from lexstore.arrays import Floats, Ints, Mask, slices
from lexstore.models.base import Model, Pairs

# This many splits' predictions are in memory together, and share one look-up of each compound's rivals.
SPLITS_AT_ONCE = 10
# A shortlist costs about as much as ranking one and a half splits.
LEAST_SPLITS = 3
SHORTLIST_ROWS = 256
MOST_THREADS = 4


@dataclass(frozen=True)
class SplitResults:
    """Each array is splits x compounds. The ranks are zero for a compound in training."""

    hits: Mask
    ranks: Ints
    novel_ranks: Ints
    """With only the held-out compounds as rivals."""


def try_splits(
    model: Model, pairs: Pairs, gold: Floats, splits: Mask, advance: Callable[[], None] = lambda: None
) -> SplitResults:
    """Fit without each split's held-out compounds and predict all. `advance` is called once a split."""
    if not model.learns and splits.sum() >= len(gold):
        return _fixed_results(model.predict(pairs)[None], Targets.of(gold), splits, advance)
    targets, fit_without = Targets.of(gold), model.refitter(pairs, gold)
    outcome = SplitResults(np.zeros_like(splits), np.zeros(splits.shape, np.int32), np.zeros(splits.shape, np.int32))
    predicted = np.empty((min(len(splits), SPLITS_AT_ONCE), *gold.shape), np.float32)
    shortlists: list[Shortlist] = []

    def predict(split: int) -> None:
        predicted[split % SPLITS_AT_ONCE] = fit_without(splits[split]).predict(pairs)
        advance()

    with _threads() as pool:
        for batch in slices(len(splits), SPLITS_AT_ONCE):
            if model.thread_safe:
                list(pool.map(predict, range(batch.start, batch.stop)))
            else:
                # Even deep copies share a regressor in a closure, so each split predicts before the next is fitted.
                with threadpool_limits(os.cpu_count()):
                    list(map(predict, range(batch.start, batch.stop)))
            held_out, now = splits[batch], predicted[: batch.stop - batch.start]
            if not shortlists and len(splits) >= LEAST_SPLITS and len(targets) >= LEAST_TARGETS:
                shortlists = _shortlists(now, held_out, targets, pool)
            hits, misses = _proven(now, shortlists, targets, pool)
            ranks = _ranks(now, held_out | ~(hits | misses), targets, pool)
            outcome.hits[batch] = hits | (ranks == 1)
            outcome.ranks[batch] = ranks * held_out
            outcome.novel_ranks[batch][held_out] = _novel_ranks(now, held_out, targets, pool)
    return outcome


def _fixed_results(predicted: Floats, targets: Targets, splits: Mask, advance: Callable[[], None]) -> SplitResults:
    """Predictions that are the same in every split need ranking only once."""
    novel_ranks = np.zeros(splits.shape, np.int32)
    with _threads() as pool:
        ranks = _ranks(predicted, np.ones((1, len(targets)), bool), targets, pool)
        novel_ranks[splits] = _novel_ranks(
            np.broadcast_to(predicted, (len(splits), *predicted.shape[1:])), splits, targets, pool
        )
    for _ in splits:
        advance()
    return SplitResults(np.tile(ranks == 1, (len(splits), 1)), ranks * splits, novel_ranks)


@contextmanager
def _threads() -> Iterator[Executor]:
    """Threads of our own in place of BLAS's, so that the work between the products is shared out too."""
    with threadpool_limits(1):
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


def _shortlists(predicted: Floats, held_out: Mask, targets: Targets, pool: Executor) -> list[Shortlist]:
    def around_training_predictions(rows: slice) -> Shortlist:
        usual = np.einsum("scd,sc->cd", predicted[:, rows], (~held_out[:, rows]).astype(np.float32))
        return Shortlist.around(usual, np.arange(rows.start, rows.stop), targets)

    return list(pool.map(around_training_predictions, slices(len(targets), SHORTLIST_ROWS)))


def _proven(predicted: Floats, shortlists: list[Shortlist], targets: Targets, pool: Executor) -> tuple[Mask, Mask]:
    hits, misses = np.zeros((2, *predicted.shape[:2]), bool)

    def decide(shortlist: Shortlist) -> None:
        rows = shortlist.own
        hits.T[rows], misses.T[rows] = shortlist.decide(predicted.transpose(1, 0, 2)[rows], targets)

    list(pool.map(decide, shortlists))
    return hits, misses


def _ranks(predicted: Floats, wanted: Mask, targets: Targets, pool: Executor) -> Ints:
    ranks = np.zeros(wanted.shape, np.int32)
    splits, rows = np.nonzero(wanted)

    def rank(block: slice) -> None:
        places = splits[block], rows[block]
        ranks[places] = targets.ranks(predicted[places], rows[block])

    list(pool.map(rank, slices(len(rows), TILE_ROWS)))
    return ranks


def _novel_ranks(predicted: Floats, held_out: Mask, targets: Targets, pool: Executor) -> Ints:
    def rank(split: int) -> Ints:
        rows = np.flatnonzero(held_out[split])
        return targets[rows].ranks(predicted[split, rows], np.arange(len(rows)))

    return np.concatenate(list(pool.map(rank, range(len(held_out)))))
