"""Spares a large store the rebuild that would change nothing, by remembering the last build's summary."""

from hashlib import sha256
from pathlib import Path

import polars as pl

from lexstore.sources.manifest import Manifest
from lexstore.store.connection import reading
from lexstore.store.counts import store_counts
from lexstore.store.ledger import file_stamp
from lexstore.store.memo import Memo, recall
from lexstore.store.paths import work_folder
from lexstore.store.summary import ACCOUNTS, LOSSES, BuildSummary


def manifest_digest(manifest: Manifest) -> str | None:
    """Changes with any setting or file. None where a source is a frame, which has no times to go by."""
    files = [source.data for source in manifest.sources if isinstance(source.data, Path)]
    if len(files) < len(manifest.sources):
        return None
    return sha256(repr([manifest, *map(file_stamp, files)]).encode()).hexdigest()


def summary_memo(digest: str | None, summary: BuildSummary) -> Memo:
    return {f"summary {digest}": [summary.sources.rows(), summary.notes, summary.losses.rows()]} if digest else {}


def recalled_summary(path: Path, digest: str | None) -> BuildSummary | None:
    """None unless this manifest built the store, and nothing but results has been saved in it since."""
    if not path.is_file() or not (recalled := recall(path).get(f"summary {digest}")):
        return None
    if work_folder(path).exists():  # Only a real build clears what a killed one left.
        return None
    sources, notes, losses = recalled
    with reading(path) as connection:
        counts = store_counts(connection)
    return BuildSummary(
        pl.DataFrame(sources, ACCOUNTS, orient="row"), counts, notes, pl.DataFrame(losses, LOSSES, orient="row")
    )
