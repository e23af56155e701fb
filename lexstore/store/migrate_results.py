"""Brings saved results of format 1 up to date: those in a store, and those that waited beside it."""

import json
from pathlib import Path

from lexstore.store.connection import Connection
from lexstore.store.paths import as_absolute, findable_path
from lexstore.store.schema import statement


def migrate_results(connection: Connection, folder: Path) -> None:
    """`folder` is where the store is."""
    connection.execute(statement("build/migrate_results"))
    for (text,) in connection.execute("SELECT DISTINCT settings FROM vocabulary_versions").fetchall():
        settings = json.loads(text)
        if pool := as_absolute(settings.get("pool") or ""):
            # A search that continues the version must still find the file.
            settings["pool"] = findable_path(Path(pool), folder) if Path(pool).is_file() else pool.name
            changed = json.dumps(settings, ensure_ascii=False)
            connection.execute("UPDATE vocabulary_versions SET settings = ? WHERE settings = ?", [changed, text])
