"""A process for the safety tests to kill, starve of disk, or leave holding a store: WORK STORE [LARGEST_FILE]."""

import sys
from pathlib import Path

import duckdb
import numpy as np
import polars as pl

import lexstore
from lexstore.store.pending_results import ResultTables, now
from lexstore.store.saving import save

ROWS = 30_000
work, path = sys.argv[1], Path(sys.argv[2])
words = pl.Series([f"word {number}" for number in range(ROWS)])

if len(sys.argv) > 3:
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[3]),) * 2)
if work in ("read", "hold"):
    held = duckdb.connect(path, read_only=work == "read")
print("ready", flush=True)

try:
    if work == "rebuild":
        vectors = np.random.default_rng(0).normal(size=(ROWS, 100)).astype(np.float32)
        lexstore.build(db=path, vectors=pl.DataFrame({"word": words, "vector": vectors}))
    elif work == "save":
        version = pl.DataFrame({"name": ["bulk"], "created_at": now(), "settings": "{}", "score": 0.0, "ideas": ROWS})
        ideas = pl.DataFrame({"idea": words}).with_columns(name=pl.lit("bulk"))
        save(path, ResultTables({"vocabulary_versions": version, "vocabularies": ideas}, "version", "bulk"))
    print("done", flush=True)
except (lexstore.LexstoreError, OSError) as error:
    print("refused", error, flush=True)
sys.stdin.read()
