"""What every scorer can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lexstore.arrays import Floats, Ints, Mask, unit_rows
from lexstore.models.fits import Fits
from lexstore.scoring.evidence import Evidence, at, nearest
from lexstore.scoring.weights import Weights

FEW_LINKS = 3
"""An idea with fewer linked ideas than this also gets its nearest vectors as parts."""
DENIAL = 2
"""A denied part needs links of this many times the denial's weight: a month is not a year, but is part of one."""


@dataclass(frozen=True)
class Triples:
    idea: Ints
    modifier: Ints
    head: Ints


@dataclass(frozen=True)
class Reasons:
    """Why triples scored as they did. A scorer leaves out what it does not use."""

    modifier_cue: Floats
    head_cue: Floats
    share: Floats | None = None
    rival: Ints | None = None
    """OFF_LIST where no other idea comes to mind."""
    shape: Floats | None = None
    flaws: dict[str, Floats] | None = None
    """How far each flaw applies, from 0 to 1."""


@dataclass(frozen=True)
class ScorerContext:
    weights: Weights
    head: str
    keys: list[str]
    """The word that each idea looks up."""
    fits: Fits | None
    """The store's models, for a scorer that names one."""
    for_one: bool
    """Whether only a few ideas' pairs will be asked for, which takes less work."""


class Scorer(ABC):
    parts_an_idea: ClassVar[int] = 12
    pairs_an_idea: ClassVar[int] = 48

    model: ClassVar[str | None] = None
    """The composition model that it needs, if any."""

    def __init__(self, evidence: Evidence, context: ScorerContext) -> None:
        self.evidence, self.weights = evidence, context.weights
        self.units = unit_rows(evidence.vectors)
        self.kinds = evidence.summed(evidence.links.names_kind)
        self.linked = evidence.summed(evidence.links.weight)

    def parts(self, wanted: Mask, usable: Mask) -> tuple[Ints, Ints]:
        """Every `wanted` idea with every `usable` one that could be a part of it."""
        evidence, size = self.evidence, len(self.evidence)

        def allowed(ideas: Ints, parts: Ints) -> Ints:
            barred = at(evidence.opposite + evidence.same_word, ideas, parts) > 0
            denied = DENIAL * at(evidence.denied, ideas, parts) > at(self.linked, ideas, parts)
            kept = wanted[ideas] & usable[parts] & ~evidence.is_no_part[parts] & (ideas != parts) & ~barred & ~denied
            return ideas[kept].astype(np.int64) * size + parts[kept]

        linked = allowed(*self.linked.nonzero())
        lonely = np.flatnonzero(wanted & (np.bincount(linked // size, minlength=size) < FEW_LINKS))
        near = allowed(*nearest(self.units, lonely, self.parts_an_idea))
        return np.divmod(np.union1d(linked, near), size)

    @abstractmethod
    def part_scores(self, ideas: Ints, parts: Ints) -> tuple[Floats, Floats]:
        """Each part's priority, by which an idea's best few are picked, and how well it would do as the head."""

    @abstractmethod
    def quality(self, triples: Triples) -> Floats:
        """From 0 to 1."""

    @abstractmethod
    def reasons(self, triples: Triples) -> Reasons: ...
