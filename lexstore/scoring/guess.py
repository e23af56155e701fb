"""The `guess` scorer: would a real language coin this pair, and would a listener find the idea from it?"""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.special import expit

from lexstore.arrays import Floats, Ints, Mask
from lexstore.scoring.analogy import analogies
from lexstore.scoring.evidence import Evidence, at, at_least
from lexstore.scoring.listener import Listener
from lexstore.scoring.literalness import literalness, other_sense
from lexstore.scoring.precedents import ROLES
from lexstore.scoring.readiness import usually_a_root
from lexstore.scoring.roles import Roles, saturated
from lexstore.scoring.scorer import Scorer, ScorerContext, Scores, Triples
from lexstore.scoring.support import Support
from lexstore.scoring.weights import Weights

LENIENCY = 8
"""A pair that few families coin can still be good, so the odds of a quality are this many times those of a family."""
FITTED_FLAWS = (
    "no_kind", "no_trait", "two_kinds", "synonym", "example", "sibling", "alike_parts", "rare_parts", "never_together",
)  # fmt: skip
"""These make a language less likely to coin a pair. The others spoil it whoever coins it."""
FULL_LIST = 3000
LEAST_ANALOGY = 0.03


@dataclass(frozen=True)
class PairFeatures:
    general: dict[str, Floats]
    """For an idea without precedents, the log odds that one family coins the pair are a weighted sum of these."""
    from_precedents: dict[str, Floats]
    """For one with precedents, they are a weighted sum of these and of that sum."""
    has_precedents: Mask
    flaws: dict[str, Floats]
    gloss: Floats
    preferred: dict[str, Floats]
    """Terms of the log odds whose weights are chosen, and not fitted."""

    def log_odds(self, weights: Weights) -> Floats:
        general = weighted(self.general, weights)
        with_precedents = weighted(self.from_precedents | {"precedent_general": general}, weights)
        return np.where(self.has_precedents, with_precedents, general)


def weighted(terms: dict[str, Floats], weights: Weights) -> Floats:
    return reduce(np.add, (weights[name] * values for name, values in terms.items()))


class Guess(Scorer):
    def __init__(self, evidence: Evidence, context: ScorerContext) -> None:
        super().__init__(evidence, context)
        self.roles = Roles(evidence)
        self.support = support = Support.of(evidence.precedents, len(evidence))
        wanted = np.flatnonzero(context.wanted)
        self.analogies = analogies(
            evidence.precedents.uses, evidence.store_vectors, evidence.vectors, evidence.pos, wanted
        )
        self.literalness = literalness(evidence)
        self.usually_a_root = usually_a_root(evidence, self.weights) * ~context.asked
        self.has_attested, self.has_listed = (
            matrix.max(axis=1).toarray() for matrix in (support.attested, support.listed)
        )
        ties = (self.linked / 2 + support.attested / 2 + support.listed).tocsr()
        ties.data = saturated(ties.data)
        self.listener = Listener(ties, evidence.listed)

    def parts(self, wanted: Mask, usable: Mask) -> csr_array:
        by_analogy = (at_least(shares, LEAST_ANALOGY) for shares in self.analogies.values())
        return sum(by_analogy, super().parts(wanted, usable) + self.support.attested + self.support.listed)

    def given_pairs(self) -> pl.DataFrame:
        return self.support.pairs

    def part_terms(self, ideas: Ints, parts: Ints, role: str) -> dict[str, Floats]:
        found, pos = self.roles.of(ideas, parts), np.array(self.evidence.pos)
        terms = {
            "cosine": found.cosine,
            "link": np.log1p(at(self.linked, ideas, parts)),
            "kind": found.kind,
            "trait": found.trait,
            "analogy": np.sqrt(at(self.analogies[role], ideas, parts)),
            "productivity": np.log1p(self.support.productivity[role][parts]),
            "same_pos": (pos[ideas] == pos[parts]) | (pos[ideas] == "") | (pos[parts] == ""),
        }
        return {f"{role}_{name}": values for name, values in terms.items()}

    def part_scores(self, ideas: Ints, parts: Ints) -> tuple[Floats, Floats]:
        modifier, head = (weighted(self.part_terms(ideas, parts, side), self.weights) for side in ROLES)
        role = self.roles.of(ideas, parts)
        in_precedents = saturated(at(self.support.attested + self.support.listed, ideas, parts))
        return np.maximum(modifier, head) + 3 * in_precedents, head - modifier + 3 * (role.kind - role.trait)

    def features(self, triples: Triples) -> PairFeatures:
        size, idea, roles, other_senses = len(self.evidence), triples.idea, [], []
        terms: dict[str, Floats] = {}
        for role, part in zip(ROLES, (triples.modifier, triples.head), strict=True):
            cells, places = np.unique(idea.astype(np.int64) * size + part, return_inverse=True)
            ideas, parts = np.divmod(cells, size)
            terms |= {name: values[places] for name, values in self.part_terms(ideas, parts, role).items()}
            roles.append(self.roles.of(ideas, parts)[places])
            other_senses.append(other_sense(self.evidence, ideas, parts)[places])
        support = self.support.of_pairs(triples.keys(size))
        witnesses, first, later, gloss = (
            support[name].to_numpy() for name in ("witnesses", "first_listed", "later_listed", "gloss")
        )
        gloss = gloss * self.literalness[idea]
        terms |= {
            "pair_bias": np.ones(len(idea)),
            "pair_share": self.listener.share(triples),
            "pair_description": self.roles.description(triples, *roles),
        }
        # The flaws are guesses from edges and vectors, which a precedent for the very pair overrules.
        vouched = np.maximum.reduce([saturated(2 * witnesses), first, np.minimum(later * 3 / 2, 1), gloss])
        attested, listed = (
            [at(matrix, idea, part) for part in (triples.modifier, triples.head)]
            for matrix in (self.support.attested, self.support.listed)
        )
        from_precedents = {
            "precedent_bias": np.ones(len(idea)),
            "precedent_vouched": vouched,
            "precedent_witnesses": np.log1p(witnesses),
            "precedent_agreement": np.log(np.maximum(witnesses, 1)),
            "precedent_first_listed": first,
            "precedent_later_listed": later,
            "precedent_attested_parts": np.log1p(attested).sum(axis=0),
            "precedent_listed_parts": np.sum(listed, axis=0),
            "precedent_rivals_attested": np.log1p(self.has_attested[idea]),
            "precedent_rivals_listed": self.has_listed[idea],
        }
        flaws = self.roles.flaws(triples, *roles) | {
            "other_sense": np.maximum(*other_senses),
            "no_precedent": np.full(len(idea), len(self.evidence.precedents.triples) > 0),
        }
        flaws = {name: extent * (1 - vouched) for name, extent in flaws.items()}
        match = support["match"].to_numpy()
        flaws["stand_in"] = np.where(match > 0, np.minimum(2 * (1 - match), 1), 0)
        preferred = {"prefer_listed": first, "prefer_own": support["own"].to_numpy()}
        return PairFeatures(
            terms, from_precedents, (self.has_attested + self.has_listed)[idea] > 0, flaws, gloss, preferred
        )

    def scores(self, triples: Triples) -> Scores:
        features, weights = self.features(triples), self.weights
        log_odds = features.log_odds(weights) + weighted(features.preferred, weights)
        # On a short list few other ideas could be meant, so a pair that describes the idea is enough.
        shortness = max(1 - self.evidence.list_size / FULL_LIST, 0) ** 4
        reasoning = min(weights["description"] + weights["elimination"] * shortness, 1)
        unexplained = (1 - reasoning * features.general["pair_description"]) * (
            1 - weights["gloss"] * features.gloss**2
        )

        def chance(coined: Floats) -> Floats:
            return 1 - (1 - coined) / (1 - coined + LENIENCY * coined) * unexplained

        extents = features.flaws | {"usually_a_root": self.usually_a_root[triples.idea]}
        taken = {name: weights[name] * extent for name, extent in extents.items()}
        left_by_fitted = np.prod([1 - taken[name] for name in FITTED_FLAWS], axis=0)
        left_by_others = np.prod([1 - taken[name] for name in taken if name not in FITTED_FLAWS], axis=0)
        flawless, quality = chance(expit(log_odds)), chance(expit(log_odds) * left_by_fitted) * left_by_others
        return Scores(
            quality=quality,
            modifier_cue=self.listener.cue(triples.idea, triples.modifier),
            head_cue=self.listener.cue(triples.idea, triples.head),
            share=features.general["pair_share"],
            shape=np.divide(quality, flawless, out=np.ones_like(quality), where=flawless > 0),
            flaws={name: extent for name, extent in extents.items() if weights[name] > 0},
        )

    def rivals(self, triples: Triples) -> Ints:
        return self.listener.rivals(triples)
