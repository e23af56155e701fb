"""Notices a source whose Chinese characters are of the other kind than the store's, traditional or simplified."""

from collections.abc import Iterator

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexstore.sources.conversion import converter

SAMPLE = 500
"""This many of the words lost for one reason are tried with each conversion."""
CONVERSIONS = {"t2s": "traditional", "s2t": "simplified"}
WORTH_CONVERTING = 0.05
"""The least share of a source's words that a conversion must gain."""


def conversion_advice(
    connection: Connection, kind: str, name: str, words: int, losses: list[tuple[int, list[str]]]
) -> Iterator[str]:
    """Names `convert` where it would match many more of a source's words. Each loss is a count and a sample."""
    for conversion, characters in CONVERSIONS.items():
        gain = sum(lost * _share_gained(connection, kind, sample, conversion) for lost, sample in losses)
        if gain >= WORTH_CONVERTING * words:
            advice = f'Add convert = "{conversion}" to the {kind} {name!r}.'
            yield f"About {round(gain):,} of them are in {characters} characters, unlike the store's. {advice}"


def _share_gained(draft: Connection, kind: str, sample: list[str], conversion: str) -> float:
    """The share of these lost words that a conversion would let match."""
    chinese = pl.Series(sample).filter(pl.Series(sample).str.contains(r"\p{Han}"))
    changed = [converted for word in chinese if (converted := converter(conversion)(word)) != word]
    if not changed:
        return 0
    if kind == "lexicon":
        # The vectors of words that nothing mentions were not kept, so all that shows is that no such word has one.
        kept = draft.sql("SELECT word FROM embeddings ORDER BY md5(word) LIMIT ?", params=[SAMPLE]).fetchall()
        changed_among_kept = sum(converter(conversion)(word) != word for (word,) in kept) / max(len(kept), 1)
        return len(changed) / len(sample) if changed_among_kept < len(changed) / len(sample) / 10 else 0
    ((found,),) = draft.execute("SELECT count(*) FROM entries WHERE word IN (SELECT unnest(?))", [changed]).fetchall()
    return found / len(sample)
