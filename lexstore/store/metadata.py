"""What a store knows about itself: its format, language, vector width and models."""

import json
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from lexstore.language.word_lists import Language, language

FORMAT_VERSION = 2


def read_settings(connection: Connection) -> dict[str, Any]:
    rows = connection.execute("SELECT key, value FROM _lexstore.settings").fetchall()
    return {key: json.loads(value) for key, value in rows}


def write_settings(connection: Connection, **settings: Any) -> None:
    rows = [(key, json.dumps(value)) for key, value in settings.items()]
    connection.executemany("INSERT OR REPLACE INTO _lexstore.settings VALUES (?, ?)", rows)


def store_language(connection: Connection) -> Language:
    return language(read_settings(connection)["language"])
