"""Counts the words that each step of an analysis loses."""

import polars as pl

EXAMPLES = 3


class Attrition:
    def __init__(self, source: str, words: pl.Series) -> None:
        """`source` says what the words are, before any is lost."""
        self.words = words.unique().sort()
        self._steps: list[tuple[str, int, int, list[str]]] = [(source, 0, len(self.words), [])]

    def drop(self, lost: pl.Series, reason: str) -> None:
        self._split(self.words.is_in(lost.implode()), reason)

    def keep(self, kept: pl.Series, reason: str) -> None:
        """Loses all other words, for this reason."""
        self._split(~self.words.is_in(kept.implode()), reason)

    def drop_by_reason(self, rows: pl.DataFrame) -> None:
        """Each row has a `word` and its `reason`. The commonest reason comes first."""
        groups = rows.group_by("reason").agg("word").sort(-pl.col("word").list.len().cast(pl.Int64), "reason")
        for reason, words in zip(groups["reason"], groups["word"], strict=True):
            self.drop(words, reason)

    def _split(self, is_lost: pl.Series, reason: str) -> None:
        lost, self.words = self.words.filter(is_lost), self.words.filter(~is_lost)
        if len(lost):
            # The first in code-point order are often digits and signs, so the examples are spread over the list.
            places = sorted({len(lost) * (2 * place + 1) // (2 * EXAMPLES) for place in range(EXAMPLES)})
            self._steps.append((reason, len(lost), len(self.words), lost.gather(places).to_list()))

    @property
    def table(self) -> pl.DataFrame:
        schema = {"step": pl.String(), "lost": pl.Int64(), "left": pl.Int64(), "examples": pl.List(pl.String)}
        return pl.DataFrame(self._steps, schema, orient="row")
