"""Held-out accuracy and cosine of the composition models, for docs/evidence.md.

    python benchmarks/composition.py STORE [--seed 2027] [--repeats 10] [--models cam,caoss,composer,contrast]

The splits are those of `lexstore evaluate` with the same seed and repeats. Seeds from 1000 to 1999 are for tuning,
and are never reported. Prints a Markdown table of means over the splits.
"""

import argparse
import time

import numpy as np
from measure import print_row

import lexstore
from lexstore.analysis.retrieval import Targets
from lexstore.analysis.splits import random_splits
from lexstore.arrays import Mask
from lexstore.models.measures import measures
from lexstore.models.registry import model_named


def held_out_scores(name: str, compounds: lexstore.Compounds, held_out: Mask) -> list[float]:
    pairs, gold, rows = compounds.pairs, compounds.gold, np.flatnonzero(held_out)
    started = time.process_time()
    model = model_named(name).fit(pairs[~held_out], gold[~held_out])
    seconds = time.process_time() - started
    predicted, targets = model.predict(pairs[rows]), Targets.of(gold)
    return [
        np.mean(targets.ranks(predicted, rows) == 1),
        np.mean(targets[rows].ranks(predicted, np.arange(len(rows))) == 1),
        measures(predicted, pairs.u[rows], pairs.v[rows], gold[rows])["cosine"].mean(),
        seconds,
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("store")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--models", default="cam,caoss,composer,contrast")
    options = parser.parse_args()
    compounds = lexstore.open(options.store).compounds()
    splits = random_splits(compounds.table["word"], options.repeats, options.seed)
    print_row(["Model", "Accuracy", "`novel_accuracy`", "`cosine`", "CPU seconds to fit"], heading=True)
    for name in options.models.split(","):
        means = np.mean([held_out_scores(name, compounds, held_out) for held_out in splits], axis=0)
        print_row([f"`{name}`", *(f"{mean:.3f}" for mean in means)])
