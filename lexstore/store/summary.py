"""The account that a build gives of itself: what became of each source's rows, and then of its words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexstore.errors import first_few
from lexstore.sources.source import EXAMPLES
from lexstore.store.conversion_advice import SAMPLE, conversion_advice
from lexstore.store.queries import named_query
from lexstore.store.schema import statement

ACCOUNTS = {"kind": str, "name": str, "read": int, "kept": int, "skipped": int, "why": str}
LOSSES = {"kind": str, "name": str, "words": int, "lost": int, "reason": str, "examples": str}


@dataclass(frozen=True)
class BuildSummary:
    sources: pl.DataFrame
    """For each source: `kind`, `name`, `read`, `kept`, `skipped`, and `why` in words."""
    counts: dict[str, int]
    """The rows of the store's main tables."""
    notes: list[str]
    losses: pl.DataFrame
    """For each source and `reason` why words met nothing: `kind`, `name`, its `words`, those `lost`, and `examples`."""


def summarise(draft: Connection, sources: pl.DataFrame, counts: dict[str, int]) -> BuildSummary:
    """`draft` still has the build's temporary tables."""
    draft.execute(statement("build/source_words"))
    studied = draft.table("source_words").filter("kind IN ('segmentations', 'latencies', 'norms')").select("word")
    draft.register("why_not", named_query(draft, "why_not_compounds", wanted=studied.distinct().pl()).to_arrow())
    parameters = {"has_vectors": "vectors" in sources["kind"], "sample": SAMPLE}
    losses = draft.sql(statement("build/losses"), params=parameters).pl()
    excluded = _rows(draft, "excluded_examples")
    notes = [*_matching_notes(draft), *_splitting_notes(draft, excluded), *_loss_notes(draft, losses, excluded)]
    examples = pl.col("sample").list.head(EXAMPLES).list.join(", ")
    return BuildSummary(sources, counts, notes, losses.with_columns(examples=examples).drop("sample"))


def _rows(draft: Connection, step: str) -> list[tuple[Any, ...]]:
    return draft.execute(statement(f"build/{step}")).fetchall()


def _counted(words: list[str]) -> str:
    return f"{len(words):,} ({', '.join(words[:EXAMPLES])})"


def _matching_notes(draft: Connection) -> Iterator[str]:
    if matches := [f"{written} as {word}" for written, word in _rows(draft, "case_matches")]:
        yield f"Words that matched only when case was ignored: {_counted(matches)}."
    for kind, name, words in _rows(draft, "merged_by_case"):
        yield f"Words that the {kind} {name!r} have in several cases, and whose rows are averaged: {_counted(words)}."


def _splitting_notes(draft: Connection, excluded: list[tuple[Any, ...]]) -> Iterator[str]:
    if overruled := [word for (word,) in _rows(draft, "overruled_splits")]:
        yield f"Words listed with different parts, of which the first win: {_counted(overruled)}."
    for reason, words, examples in excluded:
        yield f"Not in compounds, {words:,}: {reason} ({', '.join(examples)})."
    if affixes := _rows(draft, "affixes_without_vectors"):
        yield (
            f"Affixes without a vector: {len(affixes):,} ({first_few((affix for affix, _ in affixes), EXAMPLES)}). "
            "The models need one for each part, so their words are left out. To study them, add a vector for each "
            "affix under that spelling."
        )
    if sample := _rows(draft, "lookup_sample"):
        splits = "".join(f"\n  {word} = {left} + {right}" for word, left, right in sample)
        yield f"A random sample of the splits found by lookup:{splits}"


def _loss_notes(draft: Connection, losses: pl.DataFrame, excluded: list[tuple[Any, ...]]) -> Iterator[str]:
    told = {(lost, reason) for reason, lost, _ in excluded}
    # A layout's norms come from the rows of its lexicon or latencies, and would be told twice.
    losses = losses.unique(["name", "words", "lost", "reason"], keep="first", maintain_order=True)
    for (kind, name, words), reasons in losses.group_by("kind", "name", "words", maintain_order=True):
        steps = reasons.select("lost", "reason", "sample").rows()
        listed = "".join(f"\n  {lost:,}: {reason} ({', '.join(sample[:EXAMPLES])})" for lost, reason, sample in steps)
        advice = list(conversion_advice(draft, kind, name, words, [(lost, sample) for lost, _, sample in steps]))
        if advice or kind != "segmentations" or not told.issuperset((lost, reason) for lost, reason, _ in steps):
            matched = words - reasons["lost"].sum()
            yield f"Of {words:,} words in the {kind} {name!r}, {matched:,} match. The others:{listed}"
        yield from advice
