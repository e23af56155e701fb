"""The words nearest to pairs' predictions, other than forms of the pairs' own constituents."""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
import polars as pl

from lexstore.analysis.nearest import nearest_words
from lexstore.language.case import fold_case
from lexstore.language.word_lists import Language
from lexstore.models.compounds import Vectors, positions
from lexstore.models.sums import Sums

USUAL_FORMS = 6
"""Room for this many forms is left in the first search. A query that has more is searched again."""
MANY_QUERIES = 4000
"""From here on the compiled search is worth its time to load."""


class NeighbourSearch:
    def __init__(self, space: Callable[[], Iterable[Vectors]], language: Language) -> None:
        self.space = space
        self.folded = cache(lambda word: fold_case(word, language.code))
        self.lemma = cache(lambda word: self.folded(language.lemma(word) or word))

    def find(self, predicted: Sums, parts: pl.DataFrame, count: int, spare: int = USUAL_FORMS) -> pl.DataFrame:
        """`query`, `word` and `cosine`, in order of query and then nearest first. `parts` has a row for each query."""
        if len(predicted) < MANY_QUERIES:
            found = nearest_words(predicted[:], self.space(), count + spare)
        else:
            from lexstore.analysis.nearest_sums import nearest_to_sums

            found = nearest_to_sums(predicted, self.space(), count + spare)
        kept = found.filter(~self._are_forms(found, parts))
        found_counts, kept_counts = (np.bincount(rows["query"], minlength=len(predicted)) for rows in (found, kept))
        kept = kept.filter(pl.col("query").ne_missing(pl.col("query").shift(count)))
        short = np.flatnonzero((kept_counts < count) & (found_counts == count + spare))
        if not len(short):
            return kept
        again = self.find(Sums.of(predicted[short]), parts[short], count, 4 * spare)
        again = again.with_columns(query=pl.Series(short).gather(again["query"]))
        return pl.concat([kept.filter(~pl.col("query").is_in(short.tolist())), again]).sort(
            "query", maintain_order=True
        )

    def _are_forms(self, found: pl.DataFrame, parts: pl.DataFrame) -> pl.Series:
        """Two words are forms of one where either's spelling or lemma is the other's, whatever the letter case."""
        words = pl.concat([found["word"], *parts.get_columns()]).unique()
        keys = pl.Series([key(word) for key in (self.folded, self.lemma) for word in words], dtype=pl.String)
        ids = keys.rank("dense").to_numpy().reshape(2, -1)
        theirs, queries = ids[:, positions(found["word"], words)], found["query"].to_numpy()
        ours = np.concatenate([ids[:, positions(part, words)[queries]] for part in parts])
        return pl.Series((theirs[:, None] == ours).any(axis=(0, 1)))
