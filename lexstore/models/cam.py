"""The Compound Analogy Model (Shen and Baayen 2026), in both readings of its shift."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lexstore.arrays import Floats, Ints, Mask, group_sums, unit_rows
from lexstore.models.base import UNKNOWN, Model, Pairs


@dataclass(frozen=True)
class Families:
    """Sums over the compounds that share a constituent in one position. The last row is the hermits'."""

    sums: Floats
    sizes: Ints
    members: Ints
    """Each compound's constituent; UNKNOWN for one that was taken out."""

    @classmethod
    def of(cls, constituents: Ints, values: Floats) -> "Families":
        count = int(constituents.max(initial=UNKNOWN)) + 2
        return cls(group_sums(constituents, values, count), np.bincount(constituents, minlength=count), constituents)

    def without(self, held_out: Mask, values: Floats) -> "Families":
        """Take some members, whose values these are, out of the sums."""
        leaving, count = self.members[held_out], len(self.sizes)
        sums, sizes = self.sums - group_sums(leaving, values, count), self.sizes - np.bincount(leaving, minlength=count)
        sums[sizes == 0] = 0
        return Families(sums, sizes, np.where(held_out, UNKNOWN, self.members))

    def shares(self, constituent: int) -> Floats:
        """Each training compound's weight in one family's mean."""
        is_member = (self.members == constituent) & (self.members != UNKNOWN)
        return is_member / max(is_member.sum(), 1)

    def rows(self, constituents: Ints) -> Ints:
        return np.where(constituents < len(self.sizes), constituents, UNKNOWN)

    def mean(self, constituents: Ints) -> Floats:
        """Each constituent's family mean; zero for a hermit."""
        means = (self.sums / np.maximum(self.sizes, 1)[:, None]).astype(np.float32)
        return means[self.rows(constituents)]

    def mean_without(self, constituents: Ints, own: Floats) -> Floats:
        """The mean over the rest of each member's family; zero where it is the only member."""
        others = np.maximum(self.sizes[constituents] - 1, 1)
        return ((self.sums[constituents] - own) / others[:, None]).astype(np.float32)


def shift(compound: Floats, partner: Floats) -> Floats:
    """What a constituent adds to its partner to make the compound."""
    return compound - partner


def compose(pairs: Pairs, left_shift: Floats, right_shift: Floats) -> Floats:
    return (pairs.u + pairs.v + left_shift + right_shift) / 2


class Cam(Model):
    """(u + v + s_left + s_right) / 2, where a shift is what the constituent adds to its partners."""

    separable = True
    thread_safe = True

    left_families: Families
    right_families: Families
    gold: Floats

    @staticmethod
    def shifts(pairs: Pairs, gold: Floats) -> tuple[Floats, Floats]:
        """What each compound contributes to its left and to its right family."""
        return shift(gold, pairs.v), shift(gold, pairs.u)

    def fit(self, pairs: Pairs, gold: Floats) -> Self:
        left_shifts, right_shifts = self.shifts(pairs, gold)
        self.left_families = Families.of(pairs.left, left_shifts)
        self.right_families = Families.of(pairs.right, right_shifts)
        self.gold = gold
        return self

    def refitter(self, pairs: Pairs, gold: Floats) -> Callable[[Mask], Self]:
        whole = copy(self).fit(pairs, gold)

        def fit_without(held_out: Mask) -> Any:
            model = copy(whole)
            left_shifts, right_shifts = self.shifts(pairs[held_out], gold[held_out])
            model.left_families = whole.left_families.without(held_out, left_shifts)
            model.right_families = whole.right_families.without(held_out, right_shifts)
            return model

        return fit_without

    def predict(self, pairs: Pairs) -> Floats:
        return compose(pairs, self.left_families.mean(pairs.left), self.right_families.mean(pairs.right))

    def leave_one_out(self, pairs: Pairs, gold: Floats) -> Floats:
        left_shifts, right_shifts = self.shifts(pairs, gold)
        return compose(
            pairs,
            self.left_families.mean_without(pairs.left, left_shifts),
            self.right_families.mean_without(pairs.right, right_shifts),
        )

    def leanings(self, pair: Pairs) -> tuple[Ints, Floats]:
        """A family's members weigh the same, so among them the one most like the prediction comes first."""
        shares = (self.left_families.shares(pair.left[0]) + self.right_families.shares(pair.right[0])) / 2
        rows = np.flatnonzero(shares)
        similarities = unit_rows(self.gold[rows]) @ self.predict(pair)[0]
        rows = rows[np.lexsort([-similarities, -shares[rows]])]
        return rows, shares[rows]


class CamCentroid(Cam):
    """CAM with each shift measured from the constituent itself: the midpoint of two family centroids."""

    @staticmethod
    def shifts(pairs: Pairs, gold: Floats) -> tuple[Floats, Floats]:
        return gold - pairs.u, gold - pairs.v
