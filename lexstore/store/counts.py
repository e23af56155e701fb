"""How much a store holds."""

from lexstore.store.connection import Connection
from lexstore.store.memo import memoised
from lexstore.store.queries import named_query


def store_counts(connection: Connection) -> dict[str, int]:
    counts = memoised(connection, "counts", lambda: named_query(connection, "counts").row(0, named=True))
    # A saved search changes this count alone, so it is not remembered.
    return counts | {"vocabularies": named_query(connection, "vocabulary_count").item()}
