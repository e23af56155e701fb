"""How much a store holds."""

from lexstore.store.connection import Connection
from lexstore.store.memo import memoised
from lexstore.store.schema import statement


def store_counts(connection: Connection) -> dict[str, int]:
    counts = memoised(connection, "counts", lambda: connection.sql(statement("queries/counts")).pl().row(0, named=True))
    # A saved search changes this count alone, so it is not remembered.
    ((vocabularies,),) = connection.execute(statement("queries/vocabulary_count")).fetchall()
    return counts | {"vocabularies": vocabularies}
