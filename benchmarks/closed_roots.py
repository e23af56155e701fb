"""How many everyday ideas a small closed set of roots can express, with a random sample to read.

data/closed_roots.csv is model-written: 120 roots in the manner of Toki Pona's, and 500 everyday ideas.

    python benchmarks/closed_roots.py STORE
"""

import shutil
import sys
import tempfile
import warnings
from pathlib import Path

import polars as pl

import lexstore

IDEAS = Path(__file__).with_name("data") / "closed_roots.csv"
SAMPLE = 30


def main(store: Path) -> None:
    warnings.simplefilter("ignore", lexstore.LexstoreWarning)
    with tempfile.TemporaryDirectory() as folder:
        copy = lexstore.open(shutil.copy(store, folder))
        for max_parts in (2, 3):
            found = copy.search(IDEAS, name=f"up to {max_parts}", closed_roots=True, max_parts=max_parts)
            ideas, words = found.vocabulary.filter(pl.col("status") != "pinned").height, found.compounds
            poor, longer = words["remark"].str.contains("poor").sum(), (words["roots"].list.len() > 2).sum()
            print(
                f"max_parts {max_parts}: {words.height} of {ideas} ideas, {poor} marked poor, {longer} of three roots"
            )
    for row in words.sample(SAMPLE, seed=0).iter_rows(named=True):
        print(f"{row['idea']} = {' + '.join(row['parts'])} ({row['quality']:.2f})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
