"""Sums up who has said an idea with a part or a pair. Related languages count for little more than one."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexstore.arrays import Floats, Ints
from lexstore.language.world import DICTIONARIES, MODEL_WRITTEN
from lexstore.scoring.evidence import square
from lexstore.scoring.precedents import GLOSS, ROLES, IdeaPrecedents
from lexstore.scoring.scorer import Triples

MATCH, SOURCE = pl.col("match"), pl.col("source")
IS_ATTESTED = SOURCE == DICTIONARIES
IS_LISTED = ~SOURCE.is_in([DICTIONARIES, GLOSS])
"""Model-written pairs and the user's own are someone's choice, and are listed best first."""
RANK = pl.col("rank").fill_null(1)
LOW, HIGH = pl.min_horizontal(ROLES).alias("low"), pl.max_horizontal(ROLES).alias("high")


def _witnesses(rows: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """The attested rows as a number of independent `witnesses`. A family counts as the cube root of its languages."""
    languages = rows.filter(IS_ATTESTED).group_by(*keys, "family", "language").agg(MATCH.max())
    families = languages.group_by(*keys, "family").agg(MATCH.max() * (MATCH.sum() / MATCH.max()).cbrt())
    return families.group_by(keys).agg(witnesses=MATCH.sum().round(6))


def _best(condition: pl.Expr) -> pl.Expr:
    return (MATCH * condition).max()


@dataclass(frozen=True)
class Support:
    pairs: pl.DataFrame
    """One row an `idea` and a pair, in the order that most precedents have it, sorted by `key`."""
    attested: csr_array
    """For each idea (row), the witnesses that use each part (column)."""
    listed: csr_array
    productivity: dict[str, Floats]
    """For each role, about how many words use each idea in it."""

    @classmethod
    def of(cls, precedents: IdeaPrecedents, size: int) -> "Support":
        keys, rows = ["idea", "low", "high"], precedents.pairs.with_columns(LOW, HIGH)
        vote = pl.when(IS_ATTESTED).then(MATCH).otherwise(3 * MATCH)
        pairs = rows.group_by(keys).agg(
            is_rising=(vote * (pl.col("modifier") - pl.col("head").cast(pl.Int64)).sign()).sum().round(6) <= 0,
            first_listed=_best(IS_LISTED & (RANK == 1)),
            later_listed=(MATCH * (IS_LISTED & (RANK > 1)) * 2 / RANK).max(),
            own=_best(IS_LISTED & (SOURCE != MODEL_WRITTEN)),
            match=MATCH.max(),
            gloss=_best(SOURCE == GLOSS),
        )
        pairs = pairs.join(_witnesses(rows, keys), keys, "left").fill_null(0)
        pairs = pairs.with_columns(
            modifier=pl.when("is_rising").then("low").otherwise("high"),
            head=pl.when("is_rising").then("high").otherwise("low"),
        )
        pairs = pairs.with_columns(key=Triples.of(pairs).keys(size)).drop("low", "high", "is_rising").sort("key")

        def matrix(cells: pl.DataFrame) -> csr_array:
            idea, part, value = (column.to_numpy() for column in cells)
            return square(idea, part, value, size)

        parts = precedents.parts
        listed = parts.filter(IS_LISTED).group_by("idea", "part").agg((MATCH / RANK.sqrt()).max())
        uses = {role: precedents.uses.filter(role=role) for role in ROLES}
        productivity = {
            role: np.bincount(used["part"], used["share"], size).astype(float) for role, used in uses.items()
        }
        return cls(pairs, matrix(_witnesses(parts, ["idea", "part"])), matrix(listed), productivity)

    def of_pairs(self, keys: Ints) -> pl.DataFrame:
        return pl.DataFrame({"key": keys}).join(self.pairs, "key", "left", maintain_order="left").fill_null(0)
