"""What every scorer can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexstore.arrays import Floats, Ints, Mask, unit_rows
from lexstore.models.compounds import Compounds
from lexstore.scoring.evidence import OFF_LIST, Evidence, nearest, square
from lexstore.scoring.weights import Weights

TRIPLE = ["idea", "modifier", "head"]
FEW_LINKS = 3
"""An idea with fewer linked ideas than this also gets its nearest vectors as parts."""


@dataclass(frozen=True)
class Triples:
    idea: Ints
    modifier: Ints
    head: Ints

    @classmethod
    def of(cls, rows: pl.DataFrame) -> "Triples":
        return cls(*(rows[column].to_numpy().astype(np.int64) for column in TRIPLE))

    def keys(self, size: int) -> Ints:
        """A number for each that is the same for its parts in either order. `size` is the number of ideas."""
        low, high = np.minimum(self.modifier, self.head), np.maximum(self.modifier, self.head)
        return (self.idea.astype(np.int64) * size + low) * size + high


@dataclass(frozen=True)
class Scores:
    """Each triple's quality from 0 to 1, and why. A scorer leaves out what it does not use."""

    quality: Floats
    modifier_cue: Floats
    head_cue: Floats
    share: Floats | None = None
    shape: Floats | None = None
    flaws: dict[str, Floats] | None = None
    """How far each flaw applies, from 0 to 1."""


@dataclass(frozen=True)
class ScorerContext:
    weights: Weights
    head: str
    wanted: Mask
    """The ideas whose pairs may be asked for."""
    asked: Mask
    """The ideas that the user wants as compounds, however languages say them."""
    compounds: Compounds | None
    """The store's, for a scorer that learns from them."""


class Scorer(ABC):
    parts_an_idea: ClassVar[int] = 12
    pairs_an_idea: ClassVar[int] = 24
    learns_from_compounds: ClassVar[bool] = False

    def __init__(self, evidence: Evidence, context: ScorerContext) -> None:
        self.evidence, self.weights = evidence, context.weights
        self.units = unit_rows(evidence.vectors)
        self.kinds = evidence.summed(evidence.links.names_kind)
        self.linked = evidence.summed(evidence.links.weight)

    def parts(self, wanted: Mask, usable: Mask) -> csr_array:
        """A filled cell for each `wanted` idea (row) and each `usable` one that could be a part of it."""
        counts = (self.linked > 0) @ (usable & ~self.evidence.is_no_part).astype(np.int32)
        ideas, near = nearest(self.units, np.flatnonzero(wanted & (counts < FEW_LINKS)), usable, self.parts_an_idea)
        return self.linked + square(ideas, near, np.ones(len(ideas)), len(self.evidence))

    def given_pairs(self) -> pl.DataFrame:
        """Triples to score besides those that are made of `parts`."""
        return pl.DataFrame(schema=dict.fromkeys(TRIPLE, pl.Int64))

    @abstractmethod
    def part_scores(self, ideas: Ints, parts: Ints) -> tuple[Floats, Floats]:
        """Each part's priority, by which an idea's best few are picked, and how well it would do as the head."""

    @abstractmethod
    def scores(self, triples: Triples) -> Scores: ...

    def rivals(self, triples: Triples) -> Ints:
        """The idea that each pair is likeliest to be taken for, or OFF_LIST."""
        return np.full(len(triples.idea), OFF_LIST)
