"""The measures that need no model: what the view `word_measures` cannot work out, and the same for any pair."""

import polars as pl

from lexstore.analysis.nearest import neighbourhood_densities
from lexstore.arrays import Ints, cosines, unit_rows
from lexstore.models.compounds import PARTS, Vectors, positions
from lexstore.store.connection import Connection
from lexstore.store.freshness import digests
from lexstore.store.loading import load_vectors
from lexstore.store.metadata import read_settings, write_settings
from lexstore.store.queries import named_query


def store_densities(connection: Connection) -> None:
    """Does nothing where the models' inputs and the entries are those of the last time."""
    settings = read_settings(connection)
    inputs = settings["fitted_digests"] | digests(connection, ["entries"])
    if settings.get("density_digests") != inputs:
        compounds = load_vectors(connection, connection.table("compounds").select("word").pl().to_series())
        connection.execute("DELETE FROM _lexstore.densities")
        connection.from_arrow(_densities(connection, compounds).to_arrow()).insert_into("_lexstore.densities")
        write_settings(connection, density_digests=inputs)


def _densities(connection: Connection, words: Vectors) -> pl.DataFrame:
    if not len(words.words):
        return pl.DataFrame(schema={"word": str, "neighbourhood_density": float})
    return neighbourhood_densities(
        words, load_vectors(connection, named_query(connection, "density_neighbours")["word"])
    )


def pair_measures(connection: Connection, parts: pl.DataFrame, leave_out: bool) -> tuple[pl.DataFrame, Vectors]:
    """Each pair's `attested`, `word` and columns of `word_measures`, and the vectors of all those words.

    Both words of each pair must have vectors. With `leave_out`, no pair's families count its own word.
    """
    rows = parts.join(named_query(connection, "attested_pairs", wanted=parts), PARTS, "left", maintain_order="left")
    words, space = rows["word"], load_vectors(connection, pl.concat(rows.get_columns()).drop_nulls())
    has_vector = words.is_in(space.words.implode()).fill_null(False)
    left, right, own = (positions(rows[name], space.words) for name in (*PARTS, "word"))
    directions = unit_rows(space.matrix)

    def similarities(first: Ints, second: Ints) -> pl.Series:
        return pl.Series(cosines(directions, first, second).clip(-1, 1), dtype=pl.Float64)

    to_left, to_right = (similarities(own, part).set(~has_vector, None) for part in (left, right))
    rows = rows.with_columns(
        attested=words.is_not_null(),
        left_similarity=to_left,
        right_similarity=to_right,
        similarity_difference=to_left - to_right,
        constituent_similarity=similarities(left, right),
    )
    attested = words.filter(has_vector).unique()
    rows = rows.join(_densities(connection, Vectors(attested, space[attested])), "word", "left", maintain_order="left")
    wanted = rows.select(*PARTS, left_out=pl.when(leave_out).then("word")).with_row_index("place")
    families = named_query(connection, "pair_families", wanted=wanted).unique(
        ["place", "position"], maintain_order=True
    )
    for side in ("left", "right"):
        measured = families.filter(position=side).drop("place", "position")
        rows = rows.with_columns(measured.select(pl.all().name.prefix(f"{side}_")))
    return rows, space
