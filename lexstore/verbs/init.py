"""Writes a commented manifest to start from."""

from pathlib import Path

from lexstore.errors import LexstoreError
from lexstore.shipped import PACKAGE


def init(manifest: Path) -> None:
    if manifest.exists():
        raise LexstoreError(f"{manifest} exists already, and was left as it is.")
    manifest.write_bytes((PACKAGE / "sources" / "template.toml").read_bytes())
