"""The `guess` scorer: a listener hears two roots and names the idea that both bring to mind."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from lexstore.arrays import Floats, Ints
from lexstore.scoring.association import FULL_LIST, Associations
from lexstore.scoring.evidence import OFF_LIST, Evidence, at, at_least, row_products
from lexstore.scoring.roles import Role, Roles
from lexstore.scoring.scorer import Reasons, Scorer, ScorerContext, Triples

FLOOR = 0.002
"""Added to each association, so that one root can lead to an idea where the other says nothing."""


class Guess(Scorer):
    """A pair's quality is the chance that the listener finds its idea, less what its flaws take."""

    parts_an_idea = 15
    pairs_an_idea = 24

    def __init__(self, evidence: Evidence, context: ScorerContext) -> None:
        super().__init__(evidence, context)
        weights = self.weights
        self.roles = Roles(evidence)
        self.listener = Associations(evidence, weights)
        self.is_cached = np.zeros(len(evidence), bool)
        self.associations = self.strong = csr_array((len(evidence), len(evidence)), dtype=np.float32)
        self.totals = np.zeros(len(evidence), np.float32)
        if not context.for_one:  # rounding depends on which cues are heard together, and a search must repeat exactly
            self.cache_associations(np.arange(len(evidence)))
        shortness = max(1 - evidence.listed / FULL_LIST, 0)
        self.reasoning = min(weights["description"] + weights["elimination"] * shortness, 1)

    def cue(self, ideas: Ints, parts: Ints) -> Floats:
        self.cache_associations(parts)
        return at(self.associations, parts, ideas)

    def cache_associations(self, cues: Ints) -> None:
        if len(new := np.unique(cues[~self.is_cached[cues]])):
            self.associations = self.associations + self.listener.of(new)
            # Only these can make a rival, and they are few enough to multiply for every pair.
            self.strong = at_least(self.associations, FLOOR)
            self.totals = self.strong.sum(axis=1)
            self.is_cached[new] = True

    def part_scores(self, ideas: Ints, parts: Ints) -> tuple[Floats, Floats]:
        role, frequency = self.roles.of(ideas, parts), self.evidence.log_frequency
        describes = at(self.roles.modifiers, ideas, parts) > 0
        priority = np.sqrt(self.cue(ideas, parts) + FLOOR * (0.25 + describes + role.kind)) * (
            1 + role.kind + role.trait / 2
        )
        for flaw in ("synonym", "example", "sibling", "opposite"):
            priority *= 1 - self.weights[flaw] * getattr(role, flaw)
        priority *= 1 - self.weights["rare_parts"] * expit(frequency[ideas] - frequency[parts] - 1)
        return priority, role.kind + 0.3 * (role.synonym + role.sibling - role.trait) + 0.03 * self.roles.breadth[parts]

    def quality(self, triples: Triples) -> Floats:
        modifier, head = self._roles(triples)
        chance = self.chance(triples)
        chance += (1 - chance) * self.reasoning * self.roles.description(triples, modifier, head)
        return chance * self._shape(self.roles.flaws(triples, modifier, head))

    def chance(self, triples: Triples) -> Floats:
        """That association alone makes the idea the listener's first guess."""
        terms = self.hearing(triples)
        return expit(self.weights["bias"] + sum(self.weights[name] * np.log(term) for name, term in terms.items()))

    def hearing(self, triples: Triples) -> dict[str, Floats]:
        """The idea's share of what both roots bring to mind, and how strongly each does alone."""
        idea, modifier, head = triples.idea, triples.modifier, triples.head
        cues = [self.cue(idea, part) for part in (modifier, head)]
        one, other = (cue + FLOOR / 4 for cue in cues)
        both = row_products(self.strong, modifier, head)
        everything = both + FLOOR * (self.totals[modifier] + self.totals[head])
        strong_one, strong_other = (cue * (cue >= FLOOR) for cue in cues)
        own = strong_one * strong_other + FLOOR * (strong_one + strong_other)
        parts = FLOOR * (at(self.strong, modifier, head) + at(self.strong, head, modifier))
        heard = (one + FLOOR) * (other + FLOOR)
        return {
            "share": heard / (heard + np.maximum(everything - own - parts, 0)),
            "weaker_cue": np.minimum(one, other),
            "stronger_cue": np.maximum(one, other),
        }

    def flaws(self, triples: Triples) -> dict[str, Floats]:
        return self.roles.flaws(triples, *self._roles(triples))

    def reasons(self, triples: Triples) -> Reasons:
        one, other = (self.cue(triples.idea, part) for part in (triples.modifier, triples.head))
        flaws = self.flaws(triples)
        named = {name: extent for name, extent in flaws.items() if self.weights[name] > 0}
        return Reasons(one, other, self.hearing(triples)["share"], self._rivals(triples), self._shape(flaws), named)

    def _roles(self, triples: Triples) -> tuple[Role, Role]:
        return self.roles.of(triples.idea, triples.modifier), self.roles.of(triples.idea, triples.head)

    def _shape(self, flaws: dict[str, Floats]) -> Floats:
        return np.prod([1 - self.weights[name] * extent for name, extent in flaws.items()], axis=0)

    def _rivals(self, triples: Triples) -> Ints:
        strongest = at_least(self.strong, 3 * FLOOR)
        one, other = strongest[triples.modifier], strongest[triples.head]
        heard: csr_array = one.multiply(other) + FLOOR * (one + other)
        rows = np.repeat(np.arange(len(triples.idea)), np.diff(heard.indptr))
        for own in (triples.idea, triples.modifier, triples.head):
            heard.data[heard.indices == own[rows]] = 0
        best = (heard.data == heard.max(axis=1).toarray()[rows]) & (heard.data > 0)
        rivals = np.full(len(triples.idea), OFF_LIST)
        rivals[rows[best]] = heard.indices[best]
        return rivals
