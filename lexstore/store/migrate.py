"""Brings a store that an earlier release wrote up to today's format."""

import re
from collections.abc import Container
from itertools import count
from pathlib import Path

from lexstore.errors import note
from lexstore.store.connection import Connection
from lexstore.store.freshness import MODEL_INPUTS, digests, staleness
from lexstore.store.metadata import FORMAT_VERSION, read_settings, write_settings
from lexstore.store.migrate_results import migrate_results
from lexstore.store.paths import as_absolute, recorded_path
from lexstore.store.queries import named_query
from lexstore.store.schema import (
    BASE_TABLES,
    comment_tables,
    create_missing_tables,
    create_views_and_macros,
    identifier,
    relations,
    statement,
)
from lexstore.store.shipped_precedents import add_shipped_precedents
from lexstore.store.word_measures import store_densities

FORMAT_1_RELATIONS = """
    accuracy_by_length cam_predictions candidates caoss_diagnostics caoss_matrix caoss_predictions compounds definitions
    edges embeddings entries evaluation_counts evaluation_differences evaluation_results evaluation_runs
    evaluation_words excluded families family_diagnostics family_shifts latencies latency_effects latency_results
    latency_runs latency_terms measures neighbours norm_diagnostics norms predictions rating_correlations segmentations
    sources vocabularies vocabulary_versions
"""
FORMAT_1_MACROS = "cam caoss family_shift nearest vec vocabulary vocabulary_diff"


def migrate_draft(draft: Connection, folder: Path) -> None:
    """`draft` is a copy of the store, and `folder` is where the store is."""
    settings = read_settings(draft)
    if settings["format_version"] == FORMAT_VERSION:
        return
    indexes = _drop_indexes(draft)
    renamed = _rename_clashing_relations(draft)
    _rename_clashing_macros(draft)
    earlier_digests = digests(draft, BASE_TABLES)
    draft.execute(statement("build/migrate_vocabularies"))
    draft.execute(statement("build/migrate_candidates"))
    draft.execute(statement("build/migrate_sources"))
    create_missing_tables(draft, settings["width"])
    add_shipped_precedents(draft, settings["language"])
    draft.execute(statement("build/migrate_latency_runs"))
    comment_tables(draft, settings["width"])
    _keep_edit_state(draft, earlier_digests)
    _make_paths_relative(draft, folder)
    migrate_results(draft, folder)
    _restore_indexes(draft, indexes, renamed)
    create_views_and_macros(draft, settings["width"])
    if not staleness(draft):  # Otherwise the refresh that is due will store them.
        store_densities(draft)
    write_settings(draft, format_version=FORMAT_VERSION)


def _drop_indexes(draft: Connection) -> list[tuple[str, str]]:
    """DuckDB alters no table that has one. Gives the table and the definition of each."""
    indexes = draft.execute(
        "SELECT index_name, lower(table_name), sql FROM duckdb_indexes() WHERE schema_name = 'main'"
    ).fetchall()
    for name, _, _ in indexes:
        draft.execute(f"DROP INDEX {identifier(name)}")
    return [(table, definition) for _, table, definition in indexes]


def _restore_indexes(draft: Connection, indexes: list[tuple[str, str]], renamed: dict[str, str]) -> None:
    for table, definition in indexes:
        if table in renamed:
            definition = re.sub(rf'(?i) ON (main\.)?"?{table}"?', f" ON {renamed[table]}", definition, count=1)
        draft.execute(definition)


def _rename_clashing_relations(draft: Connection) -> dict[str, str]:
    """A table or view of the user's may have a name that lexstore has since taken. Gives their new names."""
    kinds = {name.lower(): kind for name, kind in named_query(draft, "relation_names").rows()}
    new_names = {relation.name for relation in relations("tables", "views")} - set(FORMAT_1_RELATIONS.split())
    renamed = {}
    for name in sorted(new_names & kinds.keys()):
        renamed[name] = _announced_name(kinds[name].lower(), name, kinds)
        draft.execute(f"ALTER {kinds[name]} {name} RENAME TO {renamed[name]}")
    return renamed


def _rename_clashing_macros(draft: Connection) -> None:
    """DuckDB renames no macro, so the user's is written again from its catalogue entry."""
    overloads: dict[str, list[str]] = {}
    for name, is_table, parameters, types, body in draft.execute(statement("queries/macro_overloads")).fetchall():
        typed = (f"{identifier(parameter)} {kind or ''}" for parameter, kind in zip(parameters, types, strict=True))
        overloads.setdefault(name, []).append(f"({', '.join(typed)}) AS {'TABLE' if is_table else ''} {body}")
    new_names = {macro.name for macro in relations("macros")} - set(FORMAT_1_MACROS.split())
    for name in sorted(new_names & overloads.keys()):
        draft.execute(f"CREATE MACRO {_announced_name('macro', name, overloads)} {', '.join(overloads[name])}")
        draft.execute(f"DROP MACRO {name}")


def _announced_name(kind: str, name: str, taken: Container[str]) -> str:
    free = next(free for number in count(1) if (free := f"{name}_own_{number}") not in taken)
    note(f"Your {kind} {name} is now {free}, as lexstore uses that name. Use it in your queries.")
    return free


def _keep_edit_state(draft: Connection, before: dict[str, int | None]) -> None:
    """A table that the migration added or changed counts as edited only if it did before."""
    settings, after = read_settings(draft), digests(draft, BASE_TABLES)
    for key, tables in (("built_digests", BASE_TABLES), ("fitted_digests", MODEL_INPUTS)):
        unedited = {table: after[table] for table in tables if settings[key].get(table) == before[table]}
        write_settings(draft, **{key: settings[key] | unedited})


def _make_paths_relative(draft: Connection, folder: Path) -> None:
    for (path,) in draft.execute("SELECT DISTINCT path FROM sources WHERE path IS NOT NULL").fetchall():
        if absolute := as_absolute(path):
            draft.execute("UPDATE sources SET path = ? WHERE path = ?", [recorded_path(absolute, folder), path])
