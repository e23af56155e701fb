"""wordgen's scorer: the mean of the two parts' cosines with the idea and a score for their relations."""

import numpy as np

from lexstore.arrays import Floats, Ints, cosines
from lexstore.scoring.evidence import Evidence, at
from lexstore.scoring.scorer import Scorer, ScorerContext, Scores, Triples


class Wordgen(Scorer):
    def __init__(self, evidence: Evidence, context: ScorerContext) -> None:
        super().__init__(evidence, context)
        links = evidence.links
        # A word of a phrase or a definition is one step further from the idea than an edge's end.
        ranks = evidence.relations.rank[links.relation] + (links.words > 1)
        self.relation_scores = evidence.largest(np.maximum(1 - (ranks - 1) / 5, 0))

    def cue(self, ideas: Ints, parts: Ints) -> Floats:
        return np.clip(cosines(self.units, ideas, parts), 0, 1)

    def priority(self, ideas: Ints, parts: Ints) -> Floats:
        return self.cue(ideas, parts) + at(self.relation_scores, ideas, parts) / 2

    def part_scores(self, ideas: Ints, parts: Ints) -> tuple[Floats, Floats]:
        return self.priority(ideas, parts), at(self.kinds, ideas, parts)

    def scores(self, triples: Triples) -> Scores:
        quality = (self.priority(triples.idea, triples.modifier) + self.priority(triples.idea, triples.head)) / 3
        return Scores(quality, self.cue(triples.idea, triples.modifier), self.cue(triples.idea, triples.head))
