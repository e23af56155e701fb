"""The `cam` and `caoss` scorers: does the vector composed of the two parts pick the idea out from all the others?"""

from typing import ClassVar

import numpy as np
import polars as pl

from lexstore.arrays import Floats, Ints, cosines, nonzero_rows, standard_rows
from lexstore.errors import LexstoreError
from lexstore.models.base import UNKNOWN, Model, Pairs
from lexstore.models.compounds import Compounds, positions
from lexstore.models.registry import model_named
from lexstore.scoring.evidence import BLOCK_CELLS, OFF_LIST, Evidence, at
from lexstore.scoring.scorer import Scorer, ScorerContext, Scores, Triples


def halves(model: Model, vectors: Floats, families: Ints) -> tuple[Floats, Floats]:
    """What each word adds to a prediction as its left part and as its right part. Both models are such a sum."""
    nothing, nobody = np.zeros_like(vectors), np.full(len(vectors), UNKNOWN)
    unspelled = np.full(len(vectors), "", object)
    intercept = model.predict(Pairs(nothing, nothing, nobody, nobody, unspelled))
    left = model.predict(Pairs(vectors, nothing, families, nobody, unspelled))
    return left, model.predict(Pairs(nothing, vectors, nobody, families, unspelled)) - intercept


def precedent_compounds(evidence: Evidence) -> Compounds:
    """The distinct precedents whose three words have vectors, with the modifier on the left."""
    rows = evidence.precedents.triples.unique().sort(pl.all())
    rows = rows.filter(pl.all_horizontal(pl.all().is_in(evidence.store_vectors.words.implode())))
    return Compounds.of(rows, evidence.store_vectors)


def _fitted_halves(model: Model, evidence: Evidence, context: ScorerContext) -> tuple[Floats, Floats]:
    """As modifier and as head. It learns from the precedents, or from the store's compounds if they are more."""
    precedents = precedent_compounds(evidence)
    compounds = (
        precedents if context.compounds is None or len(precedents) > len(context.compounds) else context.compounds
    )
    if not len(compounds):
        raise LexstoreError(
            "This scorer learns from precedents or compounds with vectors, and this store has none. "
            "Add segmentations to its manifest, or use the scorer guess."
        )
    model.fit(compounds.pairs, compounds.gold)
    left, right = halves(model, evidence.vectors, positions(evidence.keys, compounds.constituents))
    return (left, right) if compounds is precedents or context.head == "right" else (right, left)


class Composed(Scorer):
    """A pair's quality is its idea's share in a softmax of correlations over all ideas but the parts."""

    model: ClassVar[str]
    parts_an_idea = 10
    learns_from_compounds = True

    def __init__(self, evidence: Evidence, context: ScorerContext) -> None:
        super().__init__(evidence, context)
        as_modifier, as_head = _fitted_halves(model_named(self.model), evidence, context)
        self.as_modifier, self.as_head = (half - half.mean(axis=1, keepdims=True) for half in (as_modifier, as_head))
        self.targets = standard_rows(evidence.vectors)
        self.has_vector = nonzero_rows(evidence.vectors)
        self.sharpness = self.weights["sharpness"]

    def part_scores(self, ideas: Ints, parts: Ints) -> tuple[Floats, Floats]:
        return cosines(self.units, ideas, parts), at(self.kinds, ideas, parts)

    def scores(self, triples: Triples) -> Scores:
        one, other = (cosines(self.units, triples.idea, part) for part in (triples.modifier, triples.head))
        shares = self._shares_and_rivals(triples)[0]
        return Scores(shares, one, other, shares)

    def rivals(self, triples: Triples) -> Ints:
        return self._shares_and_rivals(triples)[1]

    def _shares_and_rivals(self, triples: Triples) -> tuple[Floats, Ints]:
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
