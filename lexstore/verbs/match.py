"""Chooses stimuli for two conditions, matched pair by pair."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexstore.analysis.item_columns import without_log
from lexstore.analysis.matching import BALANCED, CONDITION, balance_table, conditions_of, matched_pairs
from lexstore.analysis.stimulus_checks import measure_values, usable_items
from lexstore.errors import LexstoreError, first_few, note, option, require_one_of
from lexstore.models.compounds import PARTS
from lexstore.models.registry import MODELS
from lexstore.progress import Progress
from lexstore.results import Matching
from lexstore.sources.tables import LINE
from lexstore.store.given_tables import given_table
from lexstore.store.stimuli import MAX_STIMULI, read_stimuli, with_plain_headings
from lexstore.store.stimulus_measures import with_measures

MAX_PAIRS = 500


def match(
    path: Path,
    given: Any,
    by: str,
    on: Sequence[str],
    n: int,
    max_uses: int | None,
    model: str,
    encoding: str | None,
    progress: Progress,
) -> Matching:
    origins = {measure: without_log(measure) for measure in on}
    _check(by, list(origins.values()), n, max_uses, model)
    needed = list(dict.fromkeys([by, *origins.values()]))
    source = given_table(path, given, "items", MAX_STIMULI, as_query=True, encoding=encoding)
    rows = with_measures(path, read_stimuli(source, by, needed[1:]), needed, model, progress)
    rows = usable_items(rows, needed, max_uses is not None)
    conditions = conditions_of(rows[by], by)
    rows, conditions = rows.filter(conditions.is_not_null()), conditions.drop_nulls()
    labels, is_second = conditions.dtype.categories.to_list(), conditions.to_physical().to_numpy() == 1  # type: ignore[attr-defined]
    if n > min(sizes := np.bincount(is_second, minlength=2)):
        counts = " and ".join(f"{size:,} with {by} {label}" for size, label in zip(sizes, labels, strict=True))
        raise LexstoreError(f"{option('n', n)} asks for more items than a condition has. There are {counts}.")
    measures = pl.DataFrame([measure_values(rows[origin], name) for name, origin in origins.items()])
    progress("Matching", None, "")
    pairs = matched_pairs(measures.to_numpy(), is_second, n, rows.select(PARTS), max_uses)
    if len(pairs) < n:
        raise LexstoreError(
            f"Only {len(pairs):,} of {n:,} pairs were found under {option('max_uses', max_uses)}. "
            f"Raise that, lower {option('n')}, or give more items."
        )
    balance = balance_table(measures, conditions, pairs)
    if len(unbalanced := balance.filter(pl.col("standardised_difference").abs() >= BALANCED)["measure"]):
        note(
            f"Measures with a standardised difference of {BALANCED} or more: {len(unbalanced)} "
            f"({first_few(unbalanced)}). Give more items, match on fewer measures, or lower {option('n')}."
        )
    chosen = rows[pairs.ravel()].drop(LINE)
    placed = pl.DataFrame({"pair": np.arange(2 * n) // 2 + 1, CONDITION: labels * n})
    items = placed.hstack(chosen.drop(placed.columns, strict=False))
    return Matching(with_plain_headings(items), balance, (labels[0], labels[1]))


def _check(by: str, on: list[str], n: int, max_uses: int | None, model: str) -> None:
    require_one_of("model", model, MODELS)
    if not on:
        raise LexstoreError(f"Name at least one measure in {option('on')}.")
    if by in on:
        raise LexstoreError(
            f"The conditions differ in {by}, so they cannot be matched on it. Take it out of {option('on')}."
        )
    if taken := {by, *on} & {LINE, "pair"} or {*on} & {CONDITION}:
        raise LexstoreError(f"`match` has a column {min(taken)} of its own. Give yours another heading.")
    if not 1 <= n <= MAX_PAIRS:
        raise LexstoreError(f"{option('n')} must be from 1 to {MAX_PAIRS:,}, not {n:,}.")
    if max_uses is not None and max_uses < 1:
        raise LexstoreError(f"{option('max_uses')} must be 1 or more, not {max_uses:,}.")
