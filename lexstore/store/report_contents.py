"""Reads all that a report shows."""

from typing import Any

import polars as pl

from lexstore.errors import LexstoreError, did_you_mean
from lexstore.models.cam import shift
from lexstore.report.page.contents import Contents, EvaluationRun, Family, LatencyRun, StoredFits, Vocabulary
from lexstore.store.connection import Connection
from lexstore.store.counts import store_counts
from lexstore.store.freshness import data_digest, staleness
from lexstore.store.metadata import read_settings
from lexstore.store.queries import named_query

# Each run adds several figures, so these bound the time and the size of a report.
MAX_EVALUATIONS, MAX_LATENCY_RUNS = 6, 2
OTHER_PAIRS = 5


def _rows(connection: Connection, relation: str, **wanted: Any) -> pl.DataFrame:
    """The rows of one of our tables or views that have these values."""
    condition = " AND ".join(f"{column} = ${column}" for column in wanted) or "true"
    return connection.sql(f"FROM {relation} WHERE {condition}", params=wanted or None).pl()


def read_contents(connection: Connection, file_name: str, family: str | None) -> Contents:
    counts, stale = store_counts(connection), staleness(connection)
    families, digest = named_query(connection, "report_families"), data_digest(connection)
    evaluations = named_query(connection, "report_evaluations").head(MAX_EVALUATIONS).sort("run").to_dicts()
    latency_runs = named_query(connection, "report_latency_runs").head(MAX_LATENCY_RUNS).sort("run").to_dicts()
    return Contents(
        file_name=file_name,
        language=read_settings(connection)["language"],
        counts=counts,
        stale=stale,
        data_digest=digest,
        sources=_rows(connection, "sources"),
        coverage=named_query(connection, "report_coverage"),
        words=named_query(connection, "report_words"),
        word_measures=named_query(connection, "report_word_measures", data_digest=digest, fresh=not stale),
        families=families,
        family_diagnostics=_rows(connection, "family_diagnostics"),
        shown_families=_shown_families(connection, families, family),
        fitted=_fitted(connection) if counts["compounds"] and not stale else None,
        evaluations=[_evaluation(connection, run) for run in evaluations],
        latency_runs=[_latency_run(connection, run) for run in latency_runs],
        older_runs={
            "evaluation": len(connection.table("evaluation_runs")) - len(evaluations),
            "latency": len(connection.table("latency_runs")) - len(latency_runs),
        },
        vocabularies=[
            _vocabulary(connection, versions)
            for versions in named_query(connection, "report_versions").partition_by("name")
        ],
    )


def _shown_families(connection: Connection, families: pl.DataFrame, constituent: str | None) -> list[Family]:
    """The constituent's family in each position, or else the largest."""
    if constituent is not None:
        known, families = families["constituent"], families.filter(constituent=constituent)
        if families.is_empty():
            raise LexstoreError(f"No compound has the constituent {constituent!r}.{did_you_mean(constituent, known)}")
    shown = []
    for word, position, _ in families.unique("position", keep="first").sort("position").iter_rows():
        members = named_query(connection, "report_family_members", constituent=word, position=position)
        shifts = shift(members["vector"].to_numpy(), members["partner"].to_numpy())
        shown.append(Family(word, position, members["word"].to_list(), shifts))
    return shown


def _fitted(connection: Connection) -> StoredFits:
    return StoredFits(
        named_query(connection, "report_norms"),
        _rows(connection, "norm_diagnostics"),
        _rows(connection, "caoss_matrix"),
        _rows(connection, "caoss_diagnostics"),
        connection.table("rating_correlations").filter("fit IS DISTINCT FROM 'in_sample'").pl(),
    )


def _evaluation(connection: Connection, run: dict[str, Any]) -> EvaluationRun:
    tables = ("accuracy_by_length", "evaluation_results", "evaluation_differences")
    splits = named_query(connection, "report_splits", run=run["run"])
    return EvaluationRun(run, splits, *(_rows(connection, table, run=run["run"]) for table in tables))


def _latency_run(connection: Connection, run: dict[str, Any]) -> LatencyRun:
    tables = ("latency_results", "latency_terms", "latency_effects")
    return LatencyRun(run, *(_rows(connection, table, run=run["run"]) for table in tables))


def _vocabulary(connection: Connection, versions: pl.DataFrame) -> Vocabulary:
    name, version, parent = versions.select("name", "version", "parent_version").row(-1)
    changes = None
    if parent is not None:
        changes = named_query(connection, "report_changes", name=name, parent=parent, version=version)
    pairs = named_query(connection, "report_pairs", name=name, version=version, others=OTHER_PAIRS)
    return Vocabulary(versions, named_query(connection, "version_rows", name=name, version=version), pairs, changes)
