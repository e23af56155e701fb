"""What a report is made from. Each frame has the columns of the table, view or query that it is named after."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from lexstore.arrays import Floats

Row = dict[str, Any]


@dataclass(frozen=True)
class EvaluationRun:
    run: Row
    splits: pl.DataFrame
    by_length: pl.DataFrame
    results: pl.DataFrame
    differences: pl.DataFrame


@dataclass(frozen=True)
class LatencyRun:
    run: Row
    results: pl.DataFrame
    terms: pl.DataFrame
    effects: pl.DataFrame


@dataclass(frozen=True)
class Family:
    constituent: str
    position: str
    words: list[str]
    """Commonest first."""
    shifts: Floats


@dataclass(frozen=True)
class StoredFits:
    """What comes from the stored fits."""

    norms: pl.DataFrame
    norm_diagnostics: pl.DataFrame
    caoss_matrix: pl.DataFrame
    caoss_diagnostics: pl.DataFrame
    rating_correlations: pl.DataFrame


@dataclass(frozen=True)
class Vocabulary:
    versions: pl.DataFrame
    """Oldest first."""
    rows: pl.DataFrame
    """The ideas of the latest version."""
    pairs: pl.DataFrame
    """Each compound's `chosen` candidate, and the best others."""
    changes: pl.DataFrame | None
    """None where that version has no parent."""


@dataclass(frozen=True)
class Contents:
    file_name: str
    language: str | None
    counts: dict[str, int]
    stale: str | None
    data_digest: int
    sources: pl.DataFrame
    coverage: pl.DataFrame
    words: pl.DataFrame
    word_measures: pl.DataFrame
    families: pl.DataFrame
    family_diagnostics: pl.DataFrame
    shown_families: list[Family]
    fitted: StoredFits | None
    """None where there are no compounds, or the fits are stale."""
    evaluations: list[EvaluationRun]
    latency_runs: list[LatencyRun]
    older_runs: dict[str, int]
    """How many runs of `evaluation` and of `latency` are left out."""
    vocabularies: list[Vocabulary]
