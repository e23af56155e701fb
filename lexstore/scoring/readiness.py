"""How readily an idea is a compound at all. What languages keep as roots should stay a root."""

import numpy as np
import polars as pl
from scipy.special import expit

from lexstore.arrays import Floats
from lexstore.scoring.evidence import Evidence
from lexstore.scoring.weights import Weights

PRIOR_FAMILIES = 12
"""What is expected of an idea counts as much as what this many families do."""
SHARE_A_STEP = 0.1
"""Each tenth of the families that have a compound is one step of readiness."""
WRITTEN_WEIGHT = 2
"""The dictionaries have few families, and count for half as much as the model-written table."""
SHORT_LIST = 100


def sense_facts(evidence: Evidence) -> pl.DataFrame:
    """One row an idea, from its likeliest model-written sense and its likeliest dictionary sense."""
    senses = evidence.precedents.senses.sort("weight", descending=True, maintain_order=True)
    columns = "readiness", "families", "compound_families", "part_uses", "relative_length"
    facts = senses.group_by("idea").agg(pl.col(columns).drop_nulls().first())
    ideas = pl.DataFrame({"idea": np.arange(len(evidence), dtype=np.uint32)})
    return ideas.join(facts, "idea", "left", maintain_order="left").cast(pl.Float64)


def readiness_features(evidence: Evidence, facts: pl.DataFrame) -> dict[str, Floats]:
    return {
        "readiness_bias": np.ones(len(evidence)),
        "readiness_length": facts["relative_length"].log().fill_null(0).to_numpy(),
        "readiness_uses": facts["part_uses"].log1p().fill_null(0).to_numpy(),
    }


def readiness(evidence: Evidence, weights: Weights) -> Floats:
    """On the model-written table's scale, from 0 (a root everywhere) to 4. It is NaN where nothing is known."""
    facts = sense_facts(evidence)
    expected = expit(sum(weights[name] * values for name, values in readiness_features(evidence, facts).items()))
    share = (pl.col("compound_families") + PRIOR_FAMILIES * pl.lit(pl.Series(expected))) / (
        pl.col("families") + PRIOR_FAMILIES
    )
    attested, written = (share / SHARE_A_STEP).clip(upper_bound=4), pl.col("readiness")
    both = (WRITTEN_WEIGHT * written + attested) / (WRITTEN_WEIGHT + 1)
    return facts.select(pl.coalesce(both, written, attested)).to_series().to_numpy()


def usually_a_root(evidence: Evidence, weights: Weights) -> Floats:
    """From 0 to 1. It counts for little among a handful of ideas, whose maker wants to see what they can give."""
    extent = np.nan_to_num(expit(weights["root_steepness"] * (weights["root_below"] - readiness(evidence, weights))))
    return extent * min(np.sqrt(evidence.list_size / SHORT_LIST), 1)
