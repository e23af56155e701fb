"""What ships about how the world's languages say things, in English. starter/LICENSES.md credits each file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from lexstore.shipped import STARTER

FOLDER = STARTER / "en"
MODEL_WRITTEN, DICTIONARIES = "model-written", "dictionaries"
"""The two sources of the precedents that ship."""

PART = r"^(?<to>to )?(?<word>[^(]+?)\s*(?:\((?<sense>.*)\))?$"


@dataclass(frozen=True)
class World:
    precedents: pl.DataFrame
    """Rows of the table `precedents`."""
    senses: pl.DataFrame
    """One row a sense of a word according to one source, with how languages treat it."""
    colexifications: pl.DataFrame
    """Pairs of meanings that languages say with one word."""

    def without(self, sources: list[str]) -> "World":
        kept = ~pl.col("source").is_in(sources).fill_null(False)
        shared_words = self.colexifications.clear() if DICTIONARIES in sources else self.colexifications
        return World(self.precedents.filter(kept), self.senses.filter(kept), shared_words)


@cache
def written_senses() -> pl.DataFrame:
    """model-written.tsv, in which a word's commonest sense comes first."""
    numbers = {"need": pl.Int8, "readiness": pl.Int8}
    rows = pl.read_csv(FOLDER / "model-written.tsv", separator="\t", quote_char=None, infer_schema=False)
    rank = pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over("idea", "pos")
    return rows.cast(pl.Schema(numbers)).with_columns(sense_rank=rank, source=pl.lit(MODEL_WRITTEN))


def part_columns(written: pl.Expr, side: str) -> list[pl.Expr]:
    """A part such as `house`, `to fly` or `bark (of tree)` as its word, its part of speech and its sense."""
    part = written.str.strip_chars().str.extract_groups(PART)
    is_verb = part.struct.field("to").is_not_null()
    return [
        part.struct.field("word").alias(f"{side}_word"),
        pl.when(is_verb).then(pl.lit("verb")).alias(f"{side}_pos"),
        part.struct.field("sense").alias(f"{side}_sense"),
    ]


@cache
def marked_gloss(word: str, pos: str) -> pl.Expr:
    """The column `word`, with `to` in front where the column `pos` says that it is a verb."""
    return pl.when(pl.col(pos) == "verb").then("to " + pl.col(word)).otherwise(word)


def shipped_precedents(mined: Path = FOLDER) -> pl.DataFrame:
    written = written_senses().drop_nulls("pairs").with_row_index().with_columns(pl.col("pairs").str.split(";"))
    parts = pl.col("pairs").str.split(" + ")
    written = written.explode("pairs").select(
        "idea", "pos", "sense", "source",
        *part_columns(parts.list.first(), "left"),
        *part_columns(parts.list.last(), "right"),
        head=pl.lit("right"),
        rank=pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over("index"),
    )  # fmt: skip
    attested = pl.read_parquet(mined / "precedents.parquet")
    attested = attested.with_columns(dictionary="source", source=pl.lit(DICTIONARIES))
    return pl.concat([attested, written], how="diagonal_relaxed")


@cache
def shipped_senses(mined: Path = FOLDER) -> pl.DataFrame:
    attested = pl.read_parquet(mined / "meanings.parquet").with_columns(source=pl.lit(DICTIONARIES))
    return pl.concat([written_senses(), attested], how="diagonal_relaxed")


def world_of(language_code: str, precedents: pl.DataFrame, mined: Path = FOLDER) -> World:
    """A store's precedents, with the rest of what ships if the store is an English one."""
    most = None if language_code == "en" else 0
    colexifications = pl.read_parquet(mined / "colexifications.parquet", n_rows=most)
    return World(precedents, shipped_senses(mined)[:most], colexifications)
