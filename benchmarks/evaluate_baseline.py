"""The heavy half of evaluate_speed.py: `synthesise STORE`, or `repeat STORE SPLITS` to check its last run."""

import json
import sys
from time import perf_counter

import numpy as np
import polars as pl

import lexstore
from lexstore.analysis.retrieval import TIE
from lexstore.analysis.splits import random_splits
from lexstore.arrays import Floats, Mask, slices, standard_rows
from lexstore.models.registry import model_named

COMPOUNDS, WIDTH, CONSTITUENTS, TOPICS = 42_126, 200, 6000, 300
BLOCK_SIZES = (128, 256, 512, 1024, 2048)


def synthesise(path: str) -> None:
    """Zipfian families. A compound is its parts, a shift for each family, a topic of its own, and noise."""
    random = np.random.default_rng(0)

    def normal(rows: int) -> Floats:
        return random.standard_normal((rows, WIDTH), np.float32) * np.arange(1, WIDTH + 1, dtype=np.float32) ** -0.3

    topics = normal(TOPICS)
    parts = normal(CONSTITUENTS) + topics[random.integers(TOPICS, size=CONSTITUENTS)]
    weights = 1 / (np.arange(CONSTITUENTS) + 40)
    drawn = np.unique(random.choice(CONSTITUENTS, (2 * COMPOUNDS, 2), p=weights / weights.sum()), axis=0)
    left, right = random.permutation(drawn)[:COMPOUNDS].T
    regular = parts[left] + parts[right] + 0.5 * (normal(CONSTITUENTS)[left] + normal(CONSTITUENTS)[right])
    transparency = random.beta(1.5, 4.4, (COMPOUNDS, 1)).astype(np.float32)
    gold = transparency * regular + topics[random.integers(TOPICS, size=COMPOUNDS)] + normal(COMPOUNDS)
    names = pl.Series([f"c{number}" for number in range(CONSTITUENTS)])
    table = pl.DataFrame({"left_word": names.gather(left), "right_word": names.gather(right)})
    table = table.with_columns(word=pl.col("left_word") + pl.col("right_word"))
    vectors = pl.DataFrame({"word": pl.concat([names, table["word"]]), "vector": np.vstack([parts, gold])})
    lexstore.build(db=path, segmentations=table, vectors=vectors)


def argmax_hits(predicted: Floats, targets: Floats, block: int) -> tuple[Mask, float]:
    best, scores = np.empty(len(predicted), np.int64), np.empty((block, len(targets)), np.float32)
    started = perf_counter()
    for rows in slices(len(predicted), block):
        best[rows] = np.matmul(predicted[rows], targets.T, out=scores[: rows.stop - rows.start]).argmax(axis=1)
    return best == np.arange(len(predicted)), perf_counter() - started


def exact_hits(predicted: Floats, gold: Floats) -> Mask:
    """In double precision, and a tie is no hit."""
    predicted, gold = (standard_rows(rows.astype(np.float64)) for rows in (predicted, gold))
    hits = np.empty(len(gold), bool)
    for rows in slices(len(gold), 256):
        scores = predicted[rows] @ gold.T
        own = scores[:, rows].diagonal().copy()
        np.fill_diagonal(scores[:, rows], -np.inf)
        hits[rows] = scores.max(axis=1) < own - TIE
    return hits


def repeat(path: str, sample: str) -> None:
    store = lexstore.open(path)
    run = store.sql("FROM evaluation_runs ORDER BY run DESC").row(0, named=True)
    counts, words, results = (
        store.sql(f"FROM evaluation_{table} WHERE run = ?", [run["run"]]) for table in ("counts", "words", "results")
    )
    compounds = store.compounds()
    pairs, gold, targets = compounds.pairs, compounds.gold, standard_rows(compounds.gold)
    block = min(BLOCK_SIZES * 2, key=lambda size: argmax_hits(targets[:4096], targets, size)[1])
    splits = random_splits(compounds.table["word"], run["repeats"], run["seed"])[: int(sample)]

    def agrees(hits: Mask, model: str, number: int) -> bool:
        """Word by word for the held-out part, and in number for the training part."""
        held_out = splits[number - 1]
        trained = counts.filter(model=model, repeat=number, part="train")["hits"].sum()
        found = np.sort(compounds.rows(words.filter(model=model, repeat=number, rank=1)["word"]))
        return trained == hits[~held_out].sum() and np.array_equal(found, np.flatnonzero(hits & held_out))

    seconds, settled = 0.0, 0
    for model in run["models"]:
        for number, held_out in enumerate(splits, 1):
            predicted = model_named(model).fit(pairs[~held_out], gold[~held_out]).predict(pairs)
            hits, took = argmax_hits(standard_rows(predicted), targets, block)
            seconds += took
            if not agrees(hits, model, number):
                settled += 1
                if not agrees(exact_hits(predicted, gold), model, number):
                    raise SystemExit(f"lexstore and brute force disagree on {model} in split {number}.")
    seconds *= run["repeats"] / len(splits)
    fits = len(splits) * len(run["models"])
    accuracies = (
        "{} {:.2f} / {:.2f}".format(model, *results.filter(model=model).sort("part", descending=True)["accuracy"])
        for model in run["models"]
    )
    agreement = f"equal in {fits - settled} of {fits} fits" + (", and in the rest at float64" if settled else "")
    size = "{:,} x {}".format(*gold.shape)
    print(json.dumps({"seconds": seconds, "size": size, "accuracies": ", ".join(accuracies), "agreement": agreement}))


if __name__ == "__main__":
    {"synthesise": synthesise, "repeat": repeat}[sys.argv[1]](*sys.argv[2:])
