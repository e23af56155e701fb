"""Builds a store from a manifest, a starter or sections given in Python."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from lexstore.errors import LexstoreError
from lexstore.progress import Progress
from lexstore.sources.manifest import load_manifest, starter_manifest
from lexstore.store.building import build_store
from lexstore.store.summary import BuildSummary


def build(
    path: Path,
    manifest: str | PathLike[str] | Mapping[str, Any] | None,
    starter: str | None,
    sections: Mapping[str, Any],
    replace_edits: bool,
    progress: Progress,
) -> BuildSummary:
    if starter is not None:
        if manifest is not None:
            raise LexstoreError("Give a manifest or a starter, not both.")
        manifest = starter_manifest(starter)
    if manifest is None and not sections:
        raise LexstoreError("Give a manifest or a starter.")
    return build_store(
        load_manifest({} if manifest is None else manifest, sections, progress), path, replace_edits, progress
    )
