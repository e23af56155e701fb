"""What a part is to an idea (its kind, a trait, a synonym...), and the flaws of a pair that follow from that."""

from dataclasses import dataclass, fields

import numpy as np
from scipy.sparse import diags_array

from lexstore.arrays import Floats, Ints, Mask, unit_rows
from lexstore.scoring.cosine_scale import Scale
from lexstore.scoring.evidence import OFF_LIST, Evidence, at, at_least, cosines, nonzero_rows, row_products, sums
from lexstore.scoring.scorer import Triples
from lexstore.scoring.weights import KIND, SAME, TRAIT


def ramp(values: Floats, low: float, high: float) -> Floats:
    """0 up to `low`, 1 from `high`, and a straight line between."""
    return np.clip((values - low) / (high - low), 0, 1)


def saturated(amounts: Floats) -> Floats:
    """0 for no evidence, 0.8 for one sure statement, and on towards 1."""
    return 1 - np.exp(-1.6 * np.maximum(amounts, 0))


@dataclass(frozen=True)
class Role:
    """Each part's cosine with its idea, and how far it is each of the rest to the idea, from 0 to 1."""

    cosine: Floats
    kind: Floats
    trait: Floats
    synonym: Floats
    example: Floats
    sibling: Floats
    wrong_head: Floats
    """A sibling, however the two are tied: a dog chases a cat, but a cat is no kind of dog."""
    opposite: Floats

    def __getitem__(self, rows: Ints) -> "Role":
        return Role(*(getattr(self, item.name)[rows] for item in fields(self)))


class Roles:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        links, size = evidence.links, len(evidence)
        role = evidence.relations.role[links.relation]
        self.units = unit_rows(evidence.vectors)
        self.scale = Scale.of(evidence)
        self.has_vector = nonzero_rows(evidence.vectors)
        self.linked = evidence.summed(links.weight)
        self.kinds = evidence.summed(links.names_kind)
        sure = at_least(self.kinds - self.kinds.T, 0.4).minimum(1)
        self.far_kinds = (sure @ sure).tocsr()
        self.same = evidence.summed(links.weight * ((role == SAME) & (links.words == 1))) + evidence.same_definition
        describes = (role == KIND) & links.forward & ~links.is_head
        self.traits = evidence.summed(links.weight * (describes | (role == TRAIT)))
        # A relation with set parts of speech, such as UsedFor, says more than RelatedTo does.
        self.ties = evidence.summed(links.weight * ((role == TRAIT) & (evidence.relations.start[links.relation] > 0)))
        # Kinds have many things said to be one of them, and head many phrases.
        is_named = (role == KIND) & ~links.forward
        self.breadth = np.log1p(np.bincount(links.idea, links.weight * is_named, size))
        kinds = evidence.by_word(links.names_kind)
        self.kind_profiles = (diags_array(1 / np.sqrt(kinds.power(2).sum(axis=1) + 0.1)) @ kinds).tocsr()
        # A crowd gives a word many opposites, and agrees on the true one.
        opposites = evidence.opposite.power(2)
        self.opposed = (self.linked @ opposites @ diags_array(1 / np.maximum(opposites.sum(axis=0), 1e-6))).tocsr()
        self.kinds_by_trait = (self.traits.sqrt().T @ self.kinds.sqrt()).tocsr()
        self.is_linked = np.bincount(links.idea, minlength=size) > 0
        self.stated = _stated_pairs(evidence)
        self.modifiers = evidence.summed(links.weight * describes * (links.words == 2))

    def of(self, ideas: Ints, parts: Ints) -> Role:
        cells, places = np.unique(ideas.astype(np.int64) * len(self.evidence) + parts, return_inverse=True)
        return self._of(*np.divmod(cells, len(self.evidence)))[places]

    def _of(self, ideas: Ints, parts: Ints) -> Role:
        evidence = self.evidence
        cosine, linked = self.scale(cosines(self.units, ideas, parts)), at(self.linked, ideas, parts)
        # Without vectors, the edges are taken at their word.
        cosine[~(self.has_vector[ideas] & self.has_vector[parts])] = 0.5
        up = at(self.kinds, ideas, parts) + at(self.far_kinds, ideas, parts) / 2
        down = at(self.kinds, parts, ideas) + at(self.far_kinds, parts, ideas) / 2
        wider = self.breadth[parts] - self.breadth[ideas] + evidence.is_kind[parts]
        denied = ramp(at(evidence.denied, ideas, parts), 0, 1)
        kind = saturated(up - down / 2) * ramp(wider, -1.2, 0.4) * (1 - denied / 3)
        # A month is part of a year, so however near their vectors are, the two are neither synonyms nor siblings.
        alike = 1 - saturated(at(self.ties, ideas, parts) / (1 + up + down))
        said_same = np.maximum(
            ramp(at(self.same, ideas, parts), 0.1, 0.9), ramp(np.minimum(up, down), 0.05, 0.4) * alike
        )
        synonym = np.maximum(said_same * ramp(cosine, 0.15, 0.5), ramp(cosine, 0.6, 0.8) * alike)
        synonym *= 1 - kind * ramp(wider, 0.5, 2)
        shared = row_products(self.kind_profiles, ideas, parts)
        sibling = np.maximum(ramp(shared, 0.15, 0.55), denied / 2) * ramp(cosine, 0.25, 0.55) * (1 - kind)
        describing = at(self.ties, ideas, parts) / 2 + at(self.traits, ideas, parts) / 2.5
        return Role(
            cosine=cosine,
            kind=kind * (1 - synonym / 3),
            trait=saturated(describing / (0.7 + up + down)) * (1 - np.maximum(synonym, sibling * alike)),
            synonym=synonym,
            example=ramp(down - up / 2, 0.1, 0.7) * ramp(-wider, -0.7, 0.7),
            sibling=sibling * alike,
            wrong_head=sibling,
            opposite=ramp(at(self.opposed, ideas, parts) / (linked + 0.5), 0.6, 1.2),
        )

    def is_stated(self, triples: Triples) -> Mask:
        """Whether one phrase or definition of the idea has both parts, one of them as its head."""
        keys = _keys(triples.idea, triples.modifier, triples.head, len(self.evidence))
        return np.asarray(self.stated[np.searchsorted(self.stated, keys)] == keys)

    def description(self, triples: Triples, modifier: Role, head: Role) -> Floats:
        """How far the pair, read as a trait and a kind, fits this idea and no other."""
        own = np.sqrt(at(self.traits, triples.idea, triples.modifier) * at(self.kinds, triples.idea, triples.head))
        share = own / (at(self.kinds_by_trait, triples.modifier, triples.head) + 0.1)
        return np.sqrt(share * modifier.trait * head.kind) * np.where(self.is_stated(triples), 1, 0.5)

    def flaws(self, triples: Triples, modifier: Role, head: Role) -> dict[str, Floats]:
        """How far each flaw applies to each pair, from 0 to 1."""
        ideas, modifiers, heads = triples.idea, triples.modifier, triples.head
        frequency, is_name = self.evidence.log_frequency, self.evidence.is_name
        between = self.scale(cosines(self.units, modifiers, heads))
        all_similar = ramp(np.minimum.reduce([modifier.cosine, head.cosine, between + 0.1]), 0.6, 0.7)
        # Near vectors are all that an idea without links has, so they must not rule its pairs out.
        all_similar *= np.where(self.is_linked[ideas], 1, 0.8)
        all_similar[at(self.evidence.same_word, modifiers, heads) > 0] = 1
        return {
            "no_kind": 1 - head.kind,
            "no_trait": 1 - modifier.trait,
            "two_kinds": np.minimum(modifier.kind, head.kind),
            "synonym": np.maximum(modifier.synonym, head.synonym),
            "two_synonyms": np.maximum(np.minimum(modifier.synonym, head.synonym) * self.is_linked[ideas], all_similar),
            "example": np.maximum(modifier.example, head.example),
            "two_examples": np.minimum(modifier.example, head.example),
            "sibling": np.maximum(modifier.sibling, head.wrong_head),
            "two_siblings": np.minimum(modifier.sibling, head.sibling),
            "alike_parts": ramp(between, 0.45, 0.75),
            "opposite": np.maximum(modifier.opposite, head.opposite),
            "rare_parts": np.float32(1) * (2 * frequency[ideas] > frequency[modifiers] + frequency[heads]),
            "never_together": np.float32(1) - self.is_stated(triples),
            "name_or_form": np.float32(1) * (is_name[ideas] | is_name[modifiers] | is_name[heads]),
        }


def _keys(ideas: Ints, one: Ints, other: Ints, size: int) -> Ints:
    return (ideas.astype(np.int64) * size + np.minimum(one, other)) * size + np.maximum(one, other)


def _stated_pairs(evidence: Evidence) -> Ints:
    """A sorted key for each idea with the head and another word of one of its phrases, then one above all keys."""
    links, size = evidence.links, len(evidence)
    usable = (links.part != OFF_LIST) & (links.words > 1) & links.forward
    statements, rows = np.unique(links.statement[usable], return_inverse=True)
    cells = links.idea[usable].astype(np.int64) * size + links.part[usable]
    distinct, columns = np.unique(cells, return_inverse=True)
    is_head, shape = links.is_head[usable], (len(statements), len(distinct))
    pairs = (sums(rows, columns, is_head, shape).T @ sums(rows, columns, ~is_head, shape)).nonzero()
    (idea, head), (same_idea, modifier) = (np.divmod(distinct[side], size) for side in pairs)
    return np.unique(np.append(_keys(idea, modifier, head, size)[idea == same_idea], size**3))
