"""Gives candidate stimuli the measures that their own table lacks."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from lexstore.analysis.item_columns import ItemColumns
from lexstore.analysis.pair_predictions import NEIGHBOURHOOD_COLUMNS
from lexstore.models.compounds import PARTS
from lexstore.progress import Progress
from lexstore.store.connection import reading
from lexstore.store.freshness import require_fresh
from lexstore.store.materialise import stored_models
from lexstore.store.measured_pairs import measure_pairs
from lexstore.store.queries import named_query
from lexstore.store.spellings import spellings
from lexstore.store.stimuli import NAMES


def with_measures(
    path: Path, rows: pl.DataFrame, needed: Sequence[str], model: str, progress: Progress
) -> pl.DataFrame:
    """Words get the measures of the views, and pairs those of `predict_pairs`. A model's are leave-one-out."""
    missing = [name for name in needed if name not in rows.columns]
    with reading(path) as connection:
        spelled = spellings(connection, pl.concat(rows.select(NAMES).get_columns()).drop_nulls())
        rows = rows.with_columns(pl.col(NAMES).replace(spelled))
        of_models = {*connection.table("measures").columns, *NEIGHBOURHOOD_COLUMNS} - {"word"}
        of_pairs = {*connection.table("word_measures").columns, *of_models, "attested"} - {"word"}
        if of_pairs & {*missing}:
            require_fresh(connection)
        stored = set() if model not in stored_models(connection) else set(connection.table("measures").columns)
        splits = connection.table("segmentations").select(*NAMES).pl().unique("word")
        norms = connection.table("norms").pl()
    are_words = rows.join(splits, NAMES, "anti")["left_word"].is_null().all() and not rows["word"].has_nulls()
    rows = rows.update(splits, "word") if are_words else rows
    facts = rows.select(NAMES)
    computed = {*missing} & ((of_models - stored) | {"attested"} if are_words else of_pairs)
    if computed or (missing and not are_words):
        neighbours = bool(computed & {*NEIGHBOURHOOD_COLUMNS})
        measured = measure_pairs(path, facts, {model: model}, "leave_one_out", progress, neighbours)
        facts = facts.join(
            measured.select(*PARTS, *computed, attested_word="word"), PARTS, "left", maintain_order="left"
        )
        facts = facts.with_columns(pl.coalesce("word", "attested_word")).drop("attested_word")
    with reading(path) as connection:
        wanted, chosen = facts.select("word").unique(), pl.DataFrame({"model": [model]})
        known = named_query(connection, "match_words", wanted=wanted, chosen=chosen).unique("word")
    facts = facts.join(known.drop(computed, strict=False), "word", "left", maintain_order="left")
    facts = facts.with_columns(length=pl.coalesce("word", pl.col("left_word") + pl.col("right_word")).str.len_chars())
    columns = ItemColumns(list(dict.fromkeys([*facts.columns, *sorted(of_pairs - {"model", "fit"})])), norms, None)
    found = {name: columns.column(name) for name in missing}
    return columns.with_norms(facts).select(*NAMES, **found).hstack(rows.drop(NAMES))
