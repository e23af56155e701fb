"""Draw the random sample of shipped precedents whose precision docs/evidence.md reports.

    python benchmarks/precedent_sample.py > benchmarks/data/precedent_sample.tsv

Then give each row a verdict: `wrong part` for a false split or a part in the wrong sense, `wrong idea` where the split
is true but the dictionary links the form to the wrong sense, or else `right`.
"""

from pathlib import Path

import polars as pl

PRECEDENTS = Path(__file__).resolve().parents[1] / "lexstore" / "starter" / "en" / "precedents.parquet"
SEED = 2027
ROWS = 100

if __name__ == "__main__":
    precedents = pl.read_parquet(PRECEDENTS)
    sample = precedents.sample(ROWS, seed=SEED)
    print(sample.with_columns(model_labelled_verdict=None, note=None).write_csv(separator="\t"), end="")
