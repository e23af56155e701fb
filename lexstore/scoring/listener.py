"""What a listener who hears two roots would think of: the idea, or a rival."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from lexstore.arrays import Floats, Ints
from lexstore.scoring.evidence import OFF_LIST, at
from lexstore.scoring.scorer import Triples

MANY_CUES = 20
RIVALS_TRIED = 12
"""A rival is sought among the ideas that the more specific root brings to mind most."""
LEAST_RIVAL = 0.2
"""Two cues whose product is weaker than this bring nothing to mind."""
CUE_FLOOR = 0.02
"""Added to each cue, so that one root can lead to an idea where the other says nothing."""


class Listener:
    def __init__(self, ties: csr_array, listed: int) -> None:
        """`ties` ties each idea (row) to each part, from 0 to 1. Only the first `listed` ideas are the user's."""
        # An idea such as person is tied to nearly everything, and so comes to mind no more than others do.
        scale = np.sqrt(MANY_CUES / np.maximum(ties.sum(axis=1), MANY_CUES)) * (np.arange(ties.shape[0]) < listed)
        self.cues: csr_array = (diags_array(scale.astype(np.float32)) @ ties).T.tocsr()
        self.breadth = np.diff(self.cues.indptr)
        parts = np.repeat(np.arange(len(self.breadth)), self.breadth)
        order = np.lexsort((self.cues.indices, -self.cues.data, parts))
        place = np.arange(len(order)) - self.cues.indptr[parts]
        cells, strongest = (parts[place < RIVALS_TRIED], place[place < RIVALS_TRIED]), order[place < RIVALS_TRIED]
        self.strongest_ideas = np.zeros((len(self.breadth), RIVALS_TRIED), np.int32)
        self.strongest_cues = np.zeros(self.strongest_ideas.shape, np.float32)
        self.strongest_ideas[cells], self.strongest_cues[cells] = (
            self.cues.indices[strongest],
            self.cues.data[strongest],
        )

    def cue(self, ideas: Ints, parts: Ints) -> Floats:
        """How strongly each part alone brings its idea to mind."""
        return at(self.cues, parts, ideas)

    def share(self, triples: Triples) -> Floats:
        """The idea's share of all that both roots bring to mind."""
        one, other = (self.cue(triples.idea, part) + CUE_FLOOR for part in (triples.modifier, triples.head))
        return one * other / (one * other + self._rivals(triples)[1].sum(axis=1) + CUE_FLOOR)

    def rivals(self, triples: Triples) -> Ints:
        ideas, strengths = self._rivals(triples)
        best = np.arange(len(ideas)), strengths.argmax(axis=1)
        return np.where(strengths[best] > LEAST_RIVAL, ideas[best], OFF_LIST)

    def _rivals(self, triples: Triples) -> tuple[Ints, Floats]:
        """For each triple, some other ideas and how strongly its two roots together bring each to mind."""
        is_modifier = self.breadth[triples.modifier] <= self.breadth[triples.head]
        specific, general = np.where(is_modifier, [triples.modifier, triples.head], [triples.head, triples.modifier])
        ideas, strengths = self.strongest_ideas[specific], self.strongest_cues[specific]
        strengths *= self.cue(ideas.ravel(), np.repeat(general, RIVALS_TRIED)).reshape(ideas.shape)
        return ideas, strengths * ((ideas != triples.idea[:, None]) & (ideas != general[:, None]))
