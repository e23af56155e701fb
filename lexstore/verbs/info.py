"""Says what a store holds and what state it is in."""

from pathlib import Path

import polars as pl

from lexstore.store.connection import reading
from lexstore.store.counts import store_counts
from lexstore.store.freshness import edited_tables, staleness
from lexstore.store.materialise import stored_models
from lexstore.store.metadata import read_settings
from lexstore.store.pending_results import pending


def info(path: Path) -> pl.DataFrame:
    with reading(path) as connection:
        settings = read_settings(connection)
        counts = store_counts(connection)
        models, edited, stale = stored_models(connection), edited_tables(connection), staleness(connection)
    problems = [stale] if stale else []
    if edited:
        problems.append(f"Edited since the last build: {', '.join(edited)}.")
    if waiting := pending(path):
        problems.append(f"Results that wait beside the store: {len(waiting)}. Run `lexstore recover`.")
    facts = {
        "path": str(path),
        "format_version": settings["format_version"],
        "language": settings["language"],
        "dimensions": settings["width"] if counts["embeddings"] else None,
        **counts,
        "models": ", ".join(models),
        "state": " ".join(problems) or "up to date",
    }
    return pl.DataFrame([facts])
