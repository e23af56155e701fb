"""Brings a store that an earlier release wrote up to today's format."""

from pathlib import Path

from lexstore.store.connection import Connection
from lexstore.store.freshness import staleness
from lexstore.store.metadata import FORMAT_VERSION, read_settings, write_settings
from lexstore.store.replace import replacing
from lexstore.store.schema import comment_tables, create_missing_tables, create_views_and_macros, statement
from lexstore.store.word_measures import store_densities


def migrate(path: Path) -> None:
    """All or nothing, as it works on a copy."""
    with replacing(path) as draft:
        migrate_draft(draft)


def migrate_draft(draft: Connection) -> None:
    settings = read_settings(draft)
    if settings["format_version"] == FORMAT_VERSION:
        return
    draft.execute(statement("build/migrate_vocabularies"))
    create_missing_tables(draft, settings["width"])
    draft.execute(statement("build/migrate_latency_runs"))
    comment_tables(draft, settings["width"])
    create_views_and_macros(draft, settings["width"])
    if not staleness(draft):  # Otherwise the refresh that is due will store them.
        store_densities(draft)
    write_settings(draft, format_version=FORMAT_VERSION)
