"""What the training compounds say about a pair: its relatives, and how like the pair each one is."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lexstore.arrays import Floats, Ints, Mask, unit_rows
from lexstore.models.base import Pairs
from lexstore.models.composer.hyperparameters import Hyperparameters
from lexstore.models.composer.space import Space

FAMILIES = 4
"""The left constituent's family, its family as a right constituent, and the same two for the right one."""
CUES = 6
"""A relative's similarity to each constituent and to each side's profile, its partner's, and its length."""
TRAITS = 7
"""A pair's four family sizes, its constituents' lengths, and a constant."""
SIZE_CUES = TRAITS + 2 + 2 * FAMILIES
"""A pair's traits, its constituents' tilts, and each family's mean length and tilt."""
# Bounds the work for one pair, however productive its constituents are.
MAX_FAMILY_SIZE = 128
# A family's mean is shrunk as if the family had this many more members, all at the centre.
SHRINKAGE = 1.5


@dataclass(frozen=True)
class Relatives:
    """Rows of the training compounds, ordered by pair and then by family."""

    rows: Ints
    family_sizes: Ints

    @property
    def groups(self) -> Ints:
        """Each relative's pair times `FAMILIES`, plus its family."""
        return np.repeat(np.arange(self.family_sizes.size), self.family_sizes.ravel())

    def spans(self) -> list[slice]:
        """Where each pair's relatives are."""
        return [slice(*ends) for ends in pairwise([0, *self.family_sizes.sum(axis=1).cumsum().tolist()])]

    def sums(self, weights: Floats, table: Floats) -> Floats:
        """Weighted sums of the relatives' rows of `table`: pairs x families x columns."""
        from scipy.sparse import csr_array  # slow to import, and every command loads the models

        starts = np.append(0, self.family_sizes.cumsum())
        members = csr_array((weights, self.rows, starts), (self.family_sizes.size, len(table)))
        return (members @ table).reshape(-1, FAMILIES, table.shape[1])

    def means(self, table: Floats) -> Floats:
        sums = self.sums(np.ones(len(self.rows), table.dtype), table)
        return sums / (self.family_sizes + SHRINKAGE).astype(table.dtype)[:, :, None]

    def dots(self, rows: Ints, table: Floats, probes: Floats) -> Floats:
        """Each relative's row of `table` times its own pair's probes (pairs x probes x columns)."""
        products = [table[rows[span]] @ own.T for span, own in zip(self.spans(), probes, strict=True)]
        return np.concatenate(products)


@dataclass(frozen=True)
class FamilyFeatures:
    """All that the network is told about some pairs."""

    constituents: Floats  # pairs x 2 x width
    traits: Floats  # pairs x TRAITS
    relatives: Relatives
    cues: Floats  # relatives x CUES
    size_cues: Floats  # pairs x SIZE_CUES


class TrainingIndex:
    """The training compounds as points, indexed by constituent."""

    def __init__(self, pairs: Pairs, gold: Floats, space: Space, settings: Hyperparameters) -> None:
        self.space = space
        self.left, self.right = pairs.left, pairs.right
        self.points = space.points(gold)
        self.sizes = space.sizes(gold)
        constituents = np.concatenate([unit_rows(space.points(part)) for part in (pairs.u, pairs.v)])
        self.constituent_centre = constituents.mean(axis=0) * settings.centre_constituents
        self.constituents = unit_rows(constituents - self.constituent_centre)
        # Shuffled, so that the head of a large family is a fair sample of it.
        self.shuffled = np.random.default_rng(settings.seed).permutation(len(gold))
        keys = np.concatenate([2 * self.left[self.shuffled], 2 * self.right[self.shuffled] + 1])
        order = np.argsort(keys, kind="stable")
        self.family_keys, self.family_rows = keys[order], np.tile(self.shuffled, 2)[order]

    def constituent_points(self, vectors: Floats) -> Floats:
        return unit_rows(unit_rows(self.space.points(vectors)) - self.constituent_centre)

    def same_pair(self, rows: Ints, left: Ints, right: Ints) -> Mask:
        return (self.left[rows] == left) & (self.right[rows] == right)

    def relatives(self, pairs: Pairs, hidden: Ints | None = None) -> Relatives:
        """The compounds that share a constituent with each pair, except the pair's own and the `hidden` rows."""
        left, right = 2 * pairs.left.astype(np.int64), 2 * pairs.right.astype(np.int64)
        keys = np.column_stack([left, left + 1, right + 1, right]).ravel()
        starts = np.searchsorted(self.family_keys, keys)
        sizes = np.minimum(np.searchsorted(self.family_keys, keys, "right") - starts, MAX_FAMILY_SIZE)
        sizes[keys < 0] = 0
        groups = np.repeat(np.arange(len(keys)), sizes)
        rows = self.family_rows[np.arange(len(groups)) + (starts + sizes - sizes.cumsum())[groups]]
        others = ~self.same_pair(rows, pairs.left[groups // FAMILIES], pairs.right[groups // FAMILIES])
        if hidden is not None:
            others &= ~np.isin(rows, hidden)
        return Relatives(rows[others], np.bincount(groups[others], minlength=len(keys)).reshape(-1, FAMILIES))

    def features(self, pairs: Pairs, hidden: Ints | None = None) -> FamilyFeatures:
        relatives = self.relatives(pairs, hidden)
        constituents = np.stack([self.constituent_points(part) for part in (pairs.u, pairs.v)], axis=1)
        own_sizes = np.stack([self.space.sizes(part) for part in (pairs.u, pairs.v)], axis=1)
        traits = np.column_stack(
            [np.log1p(relatives.family_sizes) - 2, own_sizes[:, :, 0], np.ones(len(pairs))]
        ).astype(np.float32)
        size_cues = np.column_stack([traits, own_sizes[:, :, 1], relatives.means(self.sizes).reshape(len(pairs), -1)])
        return FamilyFeatures(constituents, traits, relatives, self.cues(relatives, constituents), size_cues)

    def cues(self, relatives: Relatives, constituents: Floats) -> Floats:
        means = relatives.means(self.points)
        sides = means[:, ::2] + (constituents + means[:, 1::2]) / 2
        profiles = unit_rows(sides.reshape(-1, sides.shape[2])).reshape(sides.shape)
        similarity = relatives.dots(relatives.rows, self.points, np.hstack([constituents, profiles]))
        family = relatives.groups % FAMILIES
        partner_is_right = (family == 0) | (family == 3)
        partners = relatives.rows + len(self.points) * partner_is_right
        to_u, to_v = relatives.dots(partners, self.constituents, constituents).T
        # A cosine varies about a fifth as much as a standardised length, and both learn at one rate.
        cosines = 5 * np.column_stack([similarity, np.where(family < 2, to_v, to_u)])
        return np.column_stack([cosines, self.sizes[relatives.rows, 0]])
