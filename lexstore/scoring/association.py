"""Forward association: the chance that one idea, given as a cue, brings each other idea to mind."""

import numpy as np
from scipy.sparse import csr_array

from lexstore.arrays import Floats, Ints, unit_rows
from lexstore.scoring.cosine_scale import Scale
from lexstore.scoring.evidence import Evidence, blocks, nonzero_rows, square
from lexstore.scoring.weights import Weights

MIN_ASSOCIATION = 2e-4
"""Weaker associations are dropped, which keeps the matrix sparse."""
FULL_LIST = 3000
"""The weights were fitted on this many ideas. On a shorter list, most of what a cue brings to mind is missing."""
WITHOUT_VECTORS = 2.2
"""Linked words have near vectors too. Where those are missing, the link stands in for them."""
IN_A_TEXT, FROM_A_TEXT = 0.5, 0.4
"""What is left of a link to one word of a phrase, and of the link from that word back."""


def link_strengths(evidence: Evidence) -> tuple[Floats, Floats]:
    """For each link, how strongly the idea calls up the word, and the word the idea."""
    links = evidence.links
    strength = evidence.relations.strength[links.relation] * links.weight / np.sqrt(links.words, dtype=np.float32)
    in_phrase = (links.words > 1) & ~links.defines
    # An edge between two ideas is a link of each, so each of its links needs to count one way only.
    return strength * np.where(in_phrase, IN_A_TEXT, 1), strength * np.where(in_phrase, FROM_A_TEXT, links.defines)


class CueFeatures:
    """The features of every cue and idea, of which the log odds are a weighted sum."""

    def __init__(self, evidence: Evidence) -> None:
        outward, inward = link_strengths(evidence)
        self.link = (10 * (evidence.summed(outward) + evidence.summed(inward).T)).log1p().tocsr()
        neighbours = evidence.by_word(outward)
        self.of_idea = {"frequency": evidence.log_frequency, "renown": np.log(3 + neighbours.sum(axis=1))}
        lengths = np.sqrt(np.einsum("ij,ij->i", evidence.word_vectors, evidence.word_vectors))
        to_unit = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
        own = unit_rows(evidence.vectors)
        # The direction that all words share is taken away. Few words say little of it, so then less is.
        count = np.count_nonzero(lengths) + np.count_nonzero(nonzero_rows(own))
        common = (to_unit @ evidence.word_vectors + own.sum(axis=0)) / np.float32(count + 100)
        own = unit_rows(own - np.outer(nonzero_rows(own), common))
        mixture = neighbours.log1p()
        context = (mixture * to_unit) @ evidence.word_vectors - np.outer(mixture @ np.sign(lengths), common)
        self.spaces = {"cosine": own, "context": unit_rows(own + unit_rows(context))}


class Associations:
    """A cue is compared with every idea, so only the cues that are asked for are worked out."""

    def __init__(self, evidence: Evidence, weights: Weights) -> None:
        clues, shrink = CueFeatures(evidence), Scale.of(evidence).shrink
        self.evidence, self.link, self.link_weight = evidence, clues.link, weights["link"]
        self.of_idea = sum(np.float32(weights[name]) * values for name, values in clues.of_idea.items())
        self.spaces = np.hstack(list(clues.spaces.values()))
        self.space_weights = np.float32(shrink) * np.repeat(
            np.array([weights[name] for name in clues.spaces], np.float32), evidence.vectors.shape[1]
        )
        self.has_vector = nonzero_rows(evidence.vectors)
        full = min(max(evidence.store_words, 1), FULL_LIST)
        missing = max(full - evidence.listed, full / 50) / FULL_LIST
        self.unlisted = np.log(missing) + weights["unlisted"] + weights["unlisted_renown"] * clues.of_idea["renown"]

    def of(self, cues: Ints) -> csr_array:
        """A square matrix with the rows of `cues` filled. One sums to less than 1, as the list lacks some words."""
        size = len(self.evidence)
        rows, columns, chances = map(np.concatenate, zip(*map(self._cells, blocks(cues, size)), strict=True))
        return square(rows, columns, chances, size)

    def _cells(self, cues: Ints) -> tuple[Ints, Ints, Floats]:
        logits = (self.spaces[cues] * self.space_weights) @ self.spaces.T
        logits += self.of_idea
        linked = self.link[cues].tocoo()
        both_have = self.has_vector[cues][linked.row] & self.has_vector[linked.col]
        logits[linked.row, linked.col] += self.link_weight * linked.data * np.where(both_have, 1, WITHOUT_VECTORS)
        logits[:, self.evidence.listed :] = -np.inf
        logits[np.arange(len(cues)), cues] = -np.inf
        logits[self.evidence.same_word[cues].nonzero()] = -np.inf
        outside = self.unlisted[cues, None].astype(np.float32)
        top = np.maximum(logits.max(axis=1, keepdims=True), outside)
        logits -= top
        probabilities = np.exp(logits, out=logits)
        probabilities /= probabilities.sum(axis=1, keepdims=True) + np.exp(outside - top)
        rows, columns = np.divmod(
            np.flatnonzero(probabilities >= MIN_ASSOCIATION), logits.shape[1]
        )  # faster than nonzero
        return cues[rows], columns, probabilities[rows, columns]
