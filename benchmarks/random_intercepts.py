"""Times one regression with both constituents' random intercepts on 12,000 compounds of a store.

    python benchmarks/random_intercepts.py mandarin.duckdb

The response is the compounds' frequency, as no set of latencies here covers so many of them.
"""

import resource
import sys
import time

import lexstore

FORMULA = (
    "frequency ~ s(length) + s(left_family) + te(cosine, right_family) + te(left_proximity, right_proximity)"
    ' + s(left_word, bs="re") + s(right_word, bs="re")'
)
SAMPLE = "word IN (SELECT word FROM compounds ORDER BY md5(word) LIMIT 12000)"

if __name__ == "__main__":
    store, start = lexstore.open(sys.argv[1]), time.perf_counter()
    items = store.latency(models=["cam"], fit="leave_one_out", where=SAMPLE, formula=FORMULA, save=False).items
    seconds, megabytes = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    levels = " + ".join(f"{items[part].n_unique():,}" for part in ("left_word", "right_word"))
    print(f"{items.height:,} words, {levels} levels: {seconds:.1f} s and {megabytes} MB, with baseline and importances")
