"""What a part is to an idea (its kind, a trait, a synonym...), and the flaws of a pair that follow from that.

Each runs from 0 to 1 with the evidence for it. How much each counts is a weight, in weights.toml.
"""

from dataclasses import dataclass, fields

import numpy as np
from scipy.sparse import diags_array
from scipy.special import expit

from lexstore.arrays import Floats, Ints, Mask, cosines, nonzero_rows, unit_rows
from lexstore.scoring.cosine_scale import Scale
from lexstore.scoring.evidence import OFF_LIST, Evidence, at, at_least, row_products, sums
from lexstore.scoring.scorer import Triples
from lexstore.scoring.weights import KIND, SAME, TRAIT

UNKNOWN_COSINE = 0.5
"""Without vectors, the edges are taken at their word."""
SYNONYM_COSINE, STEEPNESS = 0.65, 20.0
UNSTATED = 0.7
"""What is left of a description whose two words no phrase has together."""
TINY = 1e-6


def saturated(amounts: Floats) -> Floats:
    """0 for no evidence, 0.8 for one sure statement, and on towards 1."""
    return 1 - np.exp(-1.6 * np.maximum(amounts, 0))


def near_synonyms(cosine: Floats) -> Floats:
    return expit(STEEPNESS * (cosine - SYNONYM_COSINE))


def outweighs(amounts: Floats, others: Floats) -> Floats:
    """The evidence for one thing, as far as it is not matched by evidence for another."""
    return saturated(amounts) * amounts / (amounts + others + TINY)


@dataclass(frozen=True)
class Role:
    """Each part's cosine with its idea, and how far it is each of the rest to the idea."""

    cosine: Floats
    kind: Floats
    trait: Floats
    synonym: Floats
    example: Floats
    sibling: Floats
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
        sure = at_least(self.kinds - self.kinds.T, 1 / 2).minimum(1)
        self.all_kinds = (self.kinds + sure @ sure / 2).tocsr()
        self.same = evidence.summed(links.weight * ((role == SAME) & (links.words == 1))) + evidence.same_definition
        strength = links.weight * evidence.relations.strength[links.relation]
        describes = (role == KIND) & links.forward & ~links.is_head
        self.traits = evidence.summed(strength * (describes | (role == TRAIT)))
        # A relation with set parts of speech, such as UsedFor, says more than RelatedTo does.
        self.ties = evidence.summed(strength * ((role == TRAIT) & (evidence.relations.start[links.relation] > 0)))
        kinds = evidence.by_word(links.names_kind)
        self.kind_profiles = (diags_array(1 / np.sqrt(kinds.power(2).sum(axis=1) + TINY)) @ kinds).tocsr()
        # A crowd gives a word many opposites, and agrees on the true one.
        opposites = evidence.opposite.power(2)
        self.opposed = (self.linked @ opposites @ diags_array(1 / (opposites.sum(axis=0) + TINY))).tocsr()
        self.kinds_by_trait = (self.traits.sqrt().T @ self.kinds.sqrt()).tocsr()
        self.is_linked = np.bincount(links.idea, minlength=size) > 0
        self.stated = _stated_pairs(evidence)

    def of(self, ideas: Ints, parts: Ints) -> Role:
        cosine = self.scale(cosines(self.units, ideas, parts))
        cosine[~(self.has_vector[ideas] & self.has_vector[parts])] = UNKNOWN_COSINE
        up, down, ties = at(self.all_kinds, ideas, parts), at(self.all_kinds, parts, ideas), at(self.ties, ideas, parts)
        kind = outweighs(up, down)
        # A month is part of a year, so however near their vectors are, the two are neither synonyms nor siblings.
        alike = (1 - outweighs(ties, up + down)) * (1 - kind)
        said_same = saturated(at(self.same, ideas, parts) + np.minimum(up, down))
        synonym = np.maximum(said_same * np.clip(cosine / UNKNOWN_COSINE, 0, 1), near_synonyms(cosine) * alike)
        shared_kinds = saturated(
            row_products(self.kind_profiles, ideas, parts) + at(self.evidence.denied, ideas, parts) / 2
        )
        sibling = shared_kinds * np.clip(cosine / UNKNOWN_COSINE, 0, 1) * alike
        opposed, linked = at(self.opposed, ideas, parts), at(self.linked, ideas, parts)
        return Role(
            cosine=cosine,
            kind=kind,
            trait=outweighs(ties + at(self.traits, ideas, parts), up + down) * (1 - np.maximum(synonym, sibling)),
            synonym=synonym,
            example=outweighs(down, up),
            sibling=sibling,
            opposite=outweighs(opposed, linked / 2),
        )

    def is_stated(self, triples: Triples) -> Mask:
        """Whether one phrase or definition of the idea has both parts, one of them as its head."""
        keys = triples.keys(len(self.evidence))
        return np.asarray(self.stated[np.searchsorted(self.stated, keys)] == keys)

    def description(self, triples: Triples, modifier: Role, head: Role) -> Floats:
        """How far the pair, read as a trait and a kind, fits this idea and no other."""
        own = np.sqrt(at(self.traits, triples.idea, triples.modifier) * at(self.kinds, triples.idea, triples.head))
        share = own / (at(self.kinds_by_trait, triples.modifier, triples.head) + TINY)
        return np.sqrt(share * modifier.trait * head.kind) * np.where(self.is_stated(triples), 1, UNSTATED)

    def flaws(self, triples: Triples, modifier: Role, head: Role) -> dict[str, Floats]:
        ideas, modifiers, heads = triples.idea, triples.modifier, triples.head
        frequency, is_name = self.evidence.log_frequency, self.evidence.is_name
        between = near_synonyms(self.scale(cosines(self.units, modifiers, heads)))
        between[at(self.evidence.same_word, modifiers, heads) > 0] = 1
        all_similar = near_synonyms(np.minimum(modifier.cosine, head.cosine)) * np.sqrt(between)
        # Near vectors are all that an idea without links has, so they must not rule its pairs out.
        two_synonyms = np.maximum(np.minimum(modifier.synonym, head.synonym), all_similar) / (2 - self.is_linked[ideas])
        return {
            "no_kind": 1 - head.kind,
            "no_trait": 1 - modifier.trait,
            "two_kinds": np.minimum(modifier.kind, head.kind),
            "synonym": np.maximum(modifier.synonym, head.synonym),
            "two_synonyms": two_synonyms,
            "example": np.maximum(modifier.example, head.example),
            "two_examples": np.minimum(modifier.example, head.example),
            "sibling": np.maximum(modifier.sibling, head.sibling),
            "two_siblings": np.minimum(modifier.sibling, head.sibling),
            "alike_parts": between,
            "opposite": np.maximum(modifier.opposite, head.opposite),
            "rare_parts": np.float32(1) * (2 * frequency[ideas] > frequency[modifiers] + frequency[heads]),
            "never_together": np.float32(1) - self.is_stated(triples),
            "name_or_form": np.float32(1) * (is_name[ideas] | is_name[modifiers] | is_name[heads]),
        }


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
    return np.unique(np.append(Triples(idea, modifier, head).keys(size)[idea == same_idea], size**3))
