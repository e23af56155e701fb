"""Finds the words nearest to very many queries, each of which is the sum of two out of far fewer terms.

A sum's dot product with a word is the sum of its terms' dot products, so only the terms need a matrix product.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl

from lexstore.arrays import Floats, Ints, slices, unit_rows
from lexstore.compiled import cached
from lexstore.models.compounds import Vectors
from lexstore.models.sums import Sums

WORDS_AT_ONCE = 512


def nearest_to_sums(queries: Sums, space: Iterable[Vectors], count: int) -> pl.DataFrame:
    """`query`, `word` and `cosine`, as `nearest_words` gives them."""
    scores, rows = np.full((len(queries), count), -np.inf, np.float32), np.zeros((len(queries), count), np.int32)
    groups, words = queries.in_groups(), pl.Series("word", dtype=pl.String)
    for part in space:
        candidates = unit_rows(part.matrix)
        for tile in slices(len(candidates), WORDS_AT_ONCE):
            for group, sums in groups:
                products = sums.terms @ candidates[tile].T
                _keep_best(products, sums.first, sums.second, len(words) + tile.start, scores[group], rows[group])
        words = pl.concat([words, part.words], rechunk=True)
    lengths = queries.lengths()
    query, place = np.nonzero(np.isfinite(scores) & (lengths > 0)[:, None])
    cosines = (scores[query, place] / lengths[query]).clip(-1, 1).astype(np.float64)
    return pl.DataFrame({"query": query, "word": words.gather(rows[query, place]), "cosine": cosines})


@cached()
def _keep_best(products: Floats, first: Ints, second: Ints, offset: int, scores: Floats, rows: Ints) -> None:
    """Inserts the better words of a tile into each query's `scores` and `rows`, which are sorted best first."""
    last, words = scores.shape[1] - 1, products.shape[1]
    is_better = np.zeros(-(-words // 8) * 8, np.bool_)
    eights = is_better.view(np.uint64)
    for query in range(len(first)):
        left, right, worst = products[first[query]], products[second[query]], scores[query, last]
        # This loop is vectorised, and the next one skips eight words at a time.
        for word in range(words):
            is_better[word] = left[word] + right[word] > worst
        for eight in range(len(eights)):
            if not eights[eight]:
                continue
            for word in range(8 * eight, min(8 * eight + 8, words)):
                score, place = left[word] + right[word], last
                if score > scores[query, last]:
                    while place and scores[query, place - 1] < score:
                        scores[query, place], rows[query, place] = scores[query, place - 1], rows[query, place - 1]
                        place -= 1
                    scores[query, place], rows[query, place] = score, offset + word
