"""Predicts and measures many pairs at once, as one needs to choose stimuli."""

from pathlib import Path
from typing import Any

import polars as pl

from lexstore.errors import first_few, note, require_one_of
from lexstore.models.compounds import PARTS
from lexstore.models.fits import FITS
from lexstore.models.selection import Models, select_models
from lexstore.progress import Progress
from lexstore.sources.tables import LINE, OTHER
from lexstore.store.connection import reading
from lexstore.store.freshness import warn_if_stale
from lexstore.store.given_tables import given_table
from lexstore.store.materialise import stored_models
from lexstore.store.measured_pairs import measure_pairs
from lexstore.store.spellings import spellings
from lexstore.store.stimuli import MAX_STIMULI, read_pairs, with_plain_headings


def predict_pairs(
    path: Path, given: Any, chosen: Models, fit: str, vectors: bool, encoding: str | None, progress: Progress
) -> pl.DataFrame:
    require_one_of("fit", fit, FITS)
    listed = read_pairs(given_table(path, given, "pairs", MAX_STIMULI, as_query=True, encoding=encoding))
    written = pl.concat(listed.select(PARTS).get_columns()).unique(maintain_order=True)
    with reading(path) as connection:
        warn_if_stale(connection)
        models, spelled = select_models(chosen, stored_models(connection)), spellings(connection, written)
    if unknown := [word for word in written if word not in spelled]:
        note(f"Words without a vector, whose pairs have no measures: {len(unknown):,} ({first_few(unknown)}).")
    listed = listed.with_columns(pl.col(PARTS).replace(spelled))
    measured = measure_pairs(path, listed, models, fit, progress, vectors=vectors)
    names = pl.DataFrame({"model": list(models)})
    rows = listed.drop(LINE).join(names, how="cross", maintain_order="left_right")
    rows = rows.join(measured, [*PARTS, "model"], "left", maintain_order="left")
    theirs = pl.selectors.starts_with(OTHER)
    return with_plain_headings(rows.select(~theirs, theirs))
