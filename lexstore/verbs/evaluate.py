"""Tests how often each model's prediction finds its own compound."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path
from typing import get_args

import polars as pl

from lexstore.analysis.accuracy import BREAKDOWNS, COLUMN_BREAKDOWNS, accuracies, differences, tabulate, word_rows
from lexstore.analysis.splits import ONE_IN, frequency_split, random_splits
from lexstore.analysis.subwords import note_subword_vectors
from lexstore.analysis.trials import try_splits
from lexstore.arrays import Mask
from lexstore.choices import Split
from lexstore.errors import LexstoreError, note, option, require_one_of
from lexstore.models.compounds import Compounds
from lexstore.models.selection import Selection, new_model
from lexstore.progress import Progress
from lexstore.results import Evaluation
from lexstore.store.connection import reading
from lexstore.store.freshness import data_digest, warn_if_stale
from lexstore.store.loading import load_compounds, require_compounds
from lexstore.store.metadata import read_settings
from lexstore.store.saving import save_run
from lexstore.store.study_words import held_out_words, possible_compounds

MOST_REPEATS = 1000


@dataclass(frozen=True)
class EvaluationSettings:
    """The columns of `evaluation_runs` that the user chooses. None takes the store's `ridge` or `intercept`."""

    models: Sequence[str]
    split: str
    repeats: int
    seed: int
    test_query: str | None
    condition: str | None
    breakdown: str | None
    refit: bool
    ridge: float | None
    intercept: bool | None

    def checked(self) -> "EvaluationSettings":
        require_one_of("split", self.split, get_args(Split))
        if self.breakdown is not None:
            require_one_of("breakdown", self.breakdown, BREAKDOWNS)
        if self.refit and self.breakdown not in COLUMN_BREAKDOWNS:
            raise LexstoreError(
                f"{option('refit')} fits each group apart. Add {option('by', 'length')} or {option('by', 'pos')}."
            )
        if not 1 <= self.repeats <= MOST_REPEATS:
            raise LexstoreError(f"The repeats must be from 1 to {MOST_REPEATS:,}, not {self.repeats:,}.")
        if not 0 <= self.seed < 2**63:
            raise LexstoreError(f"The seed must be from 0 to 2^63 - 1, not {self.seed}.")
        if self.test_query is not None and self.split != "random":
            raise LexstoreError(f"Give {option('test')} or {option('split')}, not both.")
        split = self.split if self.test_query is None else "query"
        return replace(self, split=split, repeats=self.repeats if split == "random" else 1)


def evaluate(path: Path, models: Selection, settings: EvaluationSettings, save: bool, progress: Progress) -> Evaluation:
    settings = settings.checked()
    with reading(path) as connection:
        warn_if_stale(connection)
        stored, mark = read_settings(connection), data_digest(connection)
        compounds = load_compounds(connection, settings.condition)
        require_compounds(len(compounds), settings.condition)
        attrition = possible_compounds(connection)
        attrition.keep(compounds.table["word"], f"not chosen by {option('where')}")
        if settings.breakdown == "pos" and compounds.table["pos"].is_null().all():
            raise LexstoreError("These compounds have no part of speech. Add a [pos] section to the manifest.")
        chosen = None if settings.test_query is None else held_out_words(connection, settings.test_query, compounds)
    settings = replace(
        settings, **{key: stored[key] for key in ("ridge", "intercept") if getattr(settings, key) is None}
    )
    note_subword_vectors(compounds)
    analyses = _analyses(compounds, settings, chosen)
    attrition.keep(pl.concat(group.table["word"] for group, _ in analyses), "in a group that cannot be split")
    counts, held_out = _try_models(models, analyses, settings, progress)
    shown = accuracies(counts, held_out), differences(counts, held_out), held_out
    run = None
    if save:
        names = "evaluation_results", "evaluation_differences", "evaluation_words", "evaluation_counts"
        tables = {name: _as_text(rows, "subset") for name, rows in zip(names, (*shown, counts), strict=True)}
        run = save_run(
            path, "evaluation_runs", asdict(settings) | {"compounds": len(compounds), "data_mark": mark}, tables
        )
    accuracy, paired, words = (_presented(rows, settings.breakdown) for rows in shown)
    return Evaluation(accuracy, paired, words, run, attrition.table)


def _analyses(
    compounds: Compounds, settings: EvaluationSettings, chosen: pl.Series | None
) -> list[tuple[Compounds, Mask]]:
    """The sets of compounds that are fitted and ranked together, each with its splits."""
    if not settings.refit:
        return [(compounds, _splits(compounds, settings, chosen))]
    analyses, groups = [], compounds.table[str(settings.breakdown)]
    for value in groups.unique().sort():
        group = compounds[groups.eq_missing(value).to_numpy()]
        try:
            analyses.append((group, _splits(group, settings, chosen)))
        except LexstoreError as error:
            note(f"The group with {settings.breakdown} {value} is left out. {error}")
    if not analyses:
        raise LexstoreError(f"No group by {settings.breakdown} can be split into training and held-out compounds.")
    return analyses


def _splits(compounds: Compounds, settings: EvaluationSettings, chosen: pl.Series | None) -> Mask:
    words, frequencies = compounds.table["word"], compounds.table["frequency"]
    if chosen is not None:
        held_out = words.is_in(chosen.implode()).to_numpy()
        if held_out.all() or not held_out.any():
            amount = "all" if held_out.any() else "none"
            raise LexstoreError(
                f"The {option('test')} query gives {amount} of the {len(words):,} compounds. It must give some."
            )
        return held_out[None]
    if len(words) < ONE_IN:
        raise LexstoreError(f"Too few compounds: holding out a tenth takes {ONE_IN}, and there are {len(words)}.")
    if settings.split == "random":
        return random_splits(words, settings.repeats, settings.seed)
    if frequencies.n_unique() == 1:
        raise LexstoreError("The frequency split needs frequencies that differ. Give the [lexicon] a frequency column.")
    if frequencies.has_nulls():
        note(f"Compounds without a frequency count as the rarest: {frequencies.null_count():,}.")
    return frequency_split(frequencies.fill_null(float("-inf")).to_numpy())


def _try_models(
    models: Selection, analyses: list[tuple[Compounds, Mask]], settings: EvaluationSettings, progress: Progress
) -> tuple[pl.DataFrame, pl.DataFrame]:
    steps, done = len(settings.models) * len(analyses) * settings.repeats, count(1)
    tables = []
    for compounds, splits in analyses:
        words = word_rows(compounds, splits, settings.breakdown)
        for name in settings.models:

            def advance(name: str = name) -> None:
                progress("Evaluating", next(done) / steps, name)

            model = new_model(name, models, settings.ridge or 0.0, bool(settings.intercept))
            outcome = try_splits(model, compounds.pairs, compounds.gold, splits, advance)
            tables.append(tabulate(words, pl.lit(name, pl.Enum(settings.models)).alias("model"), outcome))
    counts, held_out = zip(*tables, strict=True)
    return pl.concat(counts), pl.concat(held_out)


def _as_text(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """The enums have put the rows in order, and users expect plain text."""
    return rows.with_columns((pl.selectors.enum() | pl.selectors.by_name(*columns)).cast(pl.String))


def _presented(rows: pl.DataFrame, by: str | None) -> pl.DataFrame:
    if "n" in rows.columns and (rows["n"] % 1 == 0).all():
        rows = rows.cast({"n": pl.Int64})
    rows = _as_text(rows)
    return rows.drop("subset") if by is None or by in rows.columns else rows.rename({"subset": by})
