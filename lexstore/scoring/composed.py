"""The `cam` and `caoss` scorers: does the vector composed of the two parts pick the idea out from all the others?"""

import numpy as np

from lexstore.arrays import Floats, Ints, standard_rows
from lexstore.errors import LexstoreError
from lexstore.models.base import UNKNOWN, Model, Pairs
from lexstore.models.compounds import positions
from lexstore.scoring.evidence import BLOCK_CELLS, OFF_LIST, Evidence, at, cosines, nonzero_rows
from lexstore.scoring.scorer import Reasons, Scorer, ScorerContext, Triples


def halves(model: Model, vectors: Floats, families: Ints) -> tuple[Floats, Floats]:
    """What each word adds to a prediction as its left part and as its right part. Both models are such a sum."""
    nothing, nobody = np.zeros_like(vectors), np.full(len(vectors), UNKNOWN)
    unspelled = np.full(len(vectors), "", object)
    intercept = model.predict(Pairs(nothing, nothing, nobody, nobody, unspelled))
    left = model.predict(Pairs(vectors, nothing, families, nobody, unspelled))
    return left, model.predict(Pairs(nothing, vectors, nobody, families, unspelled)) - intercept


class Composed(Scorer):
    """A pair's quality is its idea's share in a softmax of correlations over all ideas but the parts."""

    parts_an_idea = 10

    def __init__(self, evidence: Evidence, context: ScorerContext) -> None:
        super().__init__(evidence, context)
        fits = context.fits
        assert fits is not None and self.model is not None
        if not len(fits.compounds):
            raise LexstoreError(
                f"The scorer {self.model} learns from compounds with vectors, and this store has none. "
                "Add segmentations to its manifest, or use the scorer guess."
            )
        left, right = halves(
            fits.model(self.model), evidence.vectors, positions(context.keys, fits.compounds.constituents)
        )
        as_modifier, as_head = (left, right) if context.head == "right" else (right, left)
        self.as_modifier, self.as_head = (half - half.mean(axis=1, keepdims=True) for half in (as_modifier, as_head))
        self.targets = standard_rows(evidence.vectors)
        self.has_vector = nonzero_rows(evidence.vectors)
        self.sharpness = self.weights["sharpness"]

    def part_scores(self, ideas: Ints, parts: Ints) -> tuple[Floats, Floats]:
        return cosines(self.units, ideas, parts), at(self.kinds, ideas, parts)

    def quality(self, triples: Triples) -> Floats:
        return self._listen(triples)[0]

    def reasons(self, triples: Triples) -> Reasons:
        one, other = (cosines(self.units, triples.idea, part) for part in (triples.modifier, triples.head))
        return Reasons(one, other, *self._listen(triples))

    def _listen(self, triples: Triples) -> tuple[Floats, Ints]:
        shares, rivals = np.zeros(len(triples.idea)), np.full(len(triples.idea), OFF_LIST)
        whole = self.has_vector[triples.idea] & self.has_vector[triples.modifier] & self.has_vector[triples.head]
        rows = np.flatnonzero(whole)
        rows = rows[np.argsort(triples.idea[rows], kind="stable")]
        for run in np.array_split(rows, 1 + len(rows) * len(self.targets) // (2 * BLOCK_CELLS)):
            idea, modifier, head, each = (
                triples.idea[run],
                triples.modifier[run],
                triples.head[run],
                np.arange(len(run)),
            )
            lengths = np.linalg.norm(self.as_modifier[modifier] + self.as_head[head], axis=1)
            logits = self._dots(self.as_modifier, modifier)
            logits += self._dots(self.as_head, head)
            logits *= (self.sharpness / np.maximum(lengths, 1e-12))[:, None]
            logits[:, ~self.has_vector] = logits[:, self.evidence.listed :] = -np.inf
            logits[each, modifier] = logits[each, head] = -np.inf
            logits -= logits.max(axis=1, keepdims=True)
            weights = np.exp(logits, out=logits)
            shares[run] = weights[each, idea] / weights.sum(axis=1)
            weights[each, idea] = 0
            best = weights.argmax(axis=1)
            rivals[run] = np.where(weights[each, best] > 0, best, OFF_LIST)
        return shares, rivals

    def _dots(self, half: Floats, parts: Ints) -> Floats:
        distinct, places = np.unique(parts, return_inverse=True)
        return (half[distinct] @ self.targets.T)[places]


class CamScorer(Composed):
    model = "cam"


class CaossScorer(Composed):
    model = "caoss"
