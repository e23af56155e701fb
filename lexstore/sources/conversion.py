"""Converts words between the ways of writing Chinese characters, by OpenCC."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

import polars as pl

from lexstore.errors import first_few
from lexstore.sources.source import EXAMPLES, Tally


@cache
def converter(name: str) -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC(name).convert


class Conversion:
    """Remembers which words of a source became one, as 發 and 髮 both become 发."""

    def __init__(self, name: str) -> None:
        self.convert = converter(name)
        self.spellings: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def __call__(self, written: str) -> str:
        word = self.convert(written)
        self.spellings[word][written] = None
        return word

    def apply(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Converts each column of words. `written` keeps what `word` was."""
        columns = [cells for cells in rows if cells.name.endswith(("word", "idea"))]
        converted = {word: self(word) for word in pl.concat(columns).drop_nulls().unique(maintain_order=True)}
        rows = rows.with_columns(written="word") if "word" in rows.columns else rows
        return rows.with_columns(cells.replace(converted) for cells in columns)

    def note_merges(self, tally: Tally, outcome: str) -> None:
        merged = [f"{' and '.join(written)} as {word}" for word, written in self.spellings.items() if len(written) > 1]
        if merged:
            tally.notes.append(
                f"words that `convert` merged: {len(merged):,} ({first_few(merged, EXAMPLES)}); {outcome}"
            )
