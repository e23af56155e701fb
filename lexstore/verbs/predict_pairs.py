"""Predicts and measures many pairs at once, as one needs to choose stimuli."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexstore.analysis.nearest import nearest_words
from lexstore.arrays import Floats
from lexstore.errors import LexstoreError, first_few, note, require_one_of
from lexstore.models.base import UNKNOWN, Pairs
from lexstore.models.fits import FITS, Fits
from lexstore.models.measures import measures
from lexstore.models.selection import Models, select_models
from lexstore.progress import Progress
from lexstore.sources.header import Column
from lexstore.sources.tables import LINE, OTHER, read_whole, require_filled
from lexstore.store.connection import reading
from lexstore.store.freshness import warn_if_stale
from lexstore.store.given_tables import given_table
from lexstore.store.loading import all_vectors, load_fits, load_vectors, require_compounds, spellings
from lexstore.store.materialise import stored_models
from lexstore.store.word_measures import PARTS, pair_measures

MOST_PAIRS = 100_000
NEIGHBOURS = 10
COLUMNS = [
    Column("left_word", required=True, headings=("left_word", "left", "modifier", "c1")),
    Column("right_word", required=True, headings=("right_word", "right", "head", "c2")),
]


def predict_pairs(
    path: Path,
    given: Any,
    chosen: Models,
    fit: str,
    vectors: bool,
    encoding: str | None,
    progress: Progress,
) -> pl.DataFrame:
    require_one_of("fit", fit, FITS)
    listed = _read_pairs(path, given, encoding)
    with reading(path) as connection:
        warn_if_stale(connection)
        models = select_models(chosen, stored_models(connection))
        written = pl.concat(listed.select(PARTS).get_columns())
        spelled = spellings(connection, written)
        space, fits = (
            load_vectors(connection, pl.Series(list(spelled.values()), dtype=pl.String)),
            load_fits(connection, models),
        )
    if set(models) != {"additive"}:
        require_compounds(len(fits.compounds))
    if unknown := [word for word in written.unique(maintain_order=True) if word not in spelled]:
        note(f"Words without a vector, whose pairs have no measures: {len(unknown):,} ({first_few(unknown)}).")
    listed = listed.with_columns(pl.col(PARTS).replace(spelled))
    parts = listed.select(PARTS).unique(maintain_order=True)
    parts = parts.filter(pl.all_horizontal(pl.col(PARTS).is_in(space.words.implode())))
    if not parts.height:
        raise LexstoreError("No pair has a vector for both its words.")
    pairs = fits.compounds.pairs_of(parts, space)
    with reading(path) as connection:
        parts, gold = pair_measures(connection, parts, leave_out=fit == "leave_one_out")
    measured, predictions = [], []
    for done, model in enumerate(models):
        progress("Predicting", done / len(models), model)
        predicted = _predicted(fits, model, fit, pairs, parts)
        measured.append(parts.with_columns(*_measured(predicted, pairs, gold), model=pl.lit(model)))
        predictions.append(predicted)
    rows, predicted = pl.concat(measured), np.concatenate(predictions)
    progress("Finding the nearest words", None, "")
    with reading(path) as connection:
        neighbours = nearest_words(predicted, all_vectors(connection), NEIGHBOURS + len(PARTS))
    rows = rows.with_columns(_neighbourhoods(neighbours, rows))
    rows = rows.with_columns(vector=predicted) if vectors else rows
    ours = listed.select(LINE, *PARTS).join(
        pl.DataFrame({"model": list(models)}), how="cross", maintain_order="left_right"
    )
    ours = ours.join(rows, [*PARTS, "model"], "left", maintain_order="left")
    return _with_their_columns(ours, listed)


def _read_pairs(path: Path, given: Any, encoding: str | None) -> pl.DataFrame:
    source = given_table(path, given, "pairs", MOST_PAIRS, as_query=True, encoding=encoding)
    rows = read_whole(source, COLUMNS, MOST_PAIRS, others=True)
    require_filled(rows, COLUMNS, source)
    return rows


def _predicted(fits: Fits, model: str, fit: str, pairs: Pairs, parts: pl.DataFrame) -> Floats:
    """A pair that is one of the compounds gets that compound's prediction under this fit."""
    predicted, compounds = fits.model(model).predict(pairs), fits.compounds
    rows, keys = compounds.rows(parts["word"]), ["word", *PARTS]
    same_split = parts.select(pl.struct(keys).is_in(compounds.table.select(keys).to_struct().implode())).to_series()
    if (known := same_split.to_numpy()).any():
        predicted[known] = fits.predictions(model, fit)[rows[known]]
    # A pair may spell a compound that the store splits elsewhere, and the fit must not have seen that either.
    if fit == "leave_one_out" and (resplit := (rows != UNKNOWN) & ~known).any():
        others = compounds[~np.isin(np.arange(len(compounds)), rows[resplit])]
        predicted[resplit] = fits.on(others).model(model).predict(pairs[resplit])
    return predicted


def _measured(predicted: Floats, pairs: Pairs, gold: Floats) -> list[pl.Series]:
    columns = [pl.Series(name, values) for name, values in measures(predicted, pairs, gold).items()]
    no_vector = pl.Series(np.count_nonzero(gold, axis=1) == 0)
    return [column.set(no_vector, None) if column.name in ("cosine", "gold_norm") else column for column in columns]


def _neighbourhoods(neighbours: pl.DataFrame, parts: pl.DataFrame) -> list[pl.Series]:
    """The constituents are nearly always nearest, and have the proximities to themselves."""
    queries = parts.select(PARTS).with_row_index("query").cast({"query": pl.Int64})
    others = neighbours.join(queries, "query", maintain_order="left").filter(
        pl.col("word") != pl.col("left_word"), pl.col("word") != pl.col("right_word")
    )
    summary = others.group_by("query").agg(
        nearest=pl.col("word").first(),
        nearest_cosine=pl.col("cosine").first(),
        density=pl.col("cosine").head(NEIGHBOURS).mean(),
    )
    return queries.join(summary, "query", "left", maintain_order="left").drop("query", *PARTS).get_columns()


def _with_their_columns(ours: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
    """The user's other columns come last, and keep the prefix only where one of ours has their name."""
    theirs = {name: name.removeprefix(OTHER) for name in listed.columns if name.startswith(OTHER)}
    rows = ours.join(listed.select(LINE, *map(pl.selectors.by_name, theirs)), LINE, maintain_order="left").drop(LINE)
    return rows.rename({name: plain for name, plain in theirs.items() if plain not in rows.columns})
