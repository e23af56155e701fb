"""Notices vectors that were put together from pieces of words, which make composition look easy."""

import numpy as np

from lexstore.analysis.retrieval import Targets
from lexstore.errors import note
from lexstore.models.compounds import Compounds

SAMPLE = 1000
# Fewer rivals are easier to beat, so each least number of compounds has its own limit on the accuracy of addition.
# The limits lie between what whole-word vectors (word2vec, GloVe) and a sentence encoder (MiniLM) gave.
LIMITS = {SAMPLE: 0.6, 200: 0.75}


def note_subword_vectors(compounds: Compounds) -> None:
    limit = next((limit for least, limit in LIMITS.items() if len(compounds) >= least), None)
    if limit is None:
        return
    rows = np.random.default_rng(0).permutation(len(compounds))[:SAMPLE]
    pairs = compounds.pairs[rows]
    found = int((Targets.of(compounds.gold[rows]).ranks(pairs.u + pairs.v, np.arange(len(rows))) == 1).sum())
    if found >= limit * len(rows):
        note(
            f"{found:,} of {len(rows):,} compounds are told apart by plain addition, so the vectors are probably made "
            "from subwords, as fastText's and sentence encoders' are. The accuracies then show little about meaning. "
            "To test composition, use whole-word vectors such as word2vec or GloVe."
        )
