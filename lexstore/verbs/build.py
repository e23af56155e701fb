"""Builds a store from a manifest, a starter or sections given in Python."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from lexstore.errors import LexstoreError, SourceError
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
    loaded = load_manifest({} if manifest is None else manifest, sections, progress, is_starter=starter is not None)
    # Only `build({})` of a new store can be meant: it gives one to search in with a pool of your own.
    if not loaded.sources and (path.exists() or not isinstance(manifest, Mapping)):
        raise LexstoreError("The manifest names no source. Give one, such as [lexicon] or [vectors], with its path.")
    try:
        return build_store(loaded, path, replace_edits, progress)
    except SourceError as error:
        # Without a checksum to vouch for it, a download that cannot be read may be the server's fault.
        for source in loaded.sources:
            if source.url and not source.sha256 and str(source) == str(error.source):
                assert isinstance(source.data, Path)
                source.data.unlink(missing_ok=True)
        raise
