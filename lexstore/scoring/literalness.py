"""Whether words mean in a pair what they mean alone: a hot dog is no dog, and a tree's bark is no sound."""

import numpy as np
import polars as pl
from scipy.special import expit

from lexstore.arrays import Floats, Ints, cosines
from lexstore.scoring.evidence import Evidence, at, row_products
from lexstore.scoring.precedents import GLOSS

IDIOM = 0.2
OTHER_SENSE_MARGIN, STEEPNESS = 0.1, 25.0


def literalness(evidence: Evidence) -> Floats:
    """For each idea, how far its gloss means its own words. It does, unless it is known to be another kind of thing."""
    heads = (
        evidence.precedents.parts.filter(source=GLOSS, role="head").sort("match", "part").unique("idea", keep="last")
    )
    idea, head = heads["idea"].to_numpy(), heads["part"].to_numpy()
    senses = evidence.precedents.senses.drop_nulls("category").sort("weight", "sense_id").unique("idea", keep="last")
    category = np.full(len(evidence), "", object)
    category[senses["idea"]] = senses["category"].to_numpy()
    kinds, links = evidence.by_word(evidence.links.names_kind), evidence.summed(evidence.links.weight)
    has_kinds = kinds.sum(axis=1) > 0
    is_like_head = (row_products(kinds, idea, head) > 0) | (at(links, idea, head) > 0)
    has_categories = (category[idea] != "") & (category[head] != "")
    is_said_so = np.isin(
        idea,
        evidence.precedents.parts.join(heads, ["idea", "part"], "semi").filter(pl.col("rank").is_not_null())["idea"],
    )
    is_idiom = np.where(
        has_categories, category[idea] != category[head], has_kinds[idea] & has_kinds[head] & ~is_like_head
    )
    literal = np.ones(len(evidence))
    literal[idea[is_idiom & ~is_said_so]] = IDIOM
    return literal


def other_sense(evidence: Evidence, ideas: Ints, parts: Ints) -> Floats:
    """How far each part belongs to another sense of its idea's word. A word has one set of edges for all its senses."""
    cells = pl.DataFrame({"idea": ideas, "part": parts}).cast(pl.UInt32).with_row_index()
    rows = cells.join(evidence.precedents.word_senses, "idea")
    rows = rows.with_columns(
        cosine=cosines(evidence.precedents.directions, rows["part"].to_numpy(), rows["row"].to_numpy())
    )
    cosine, is_own = pl.col("cosine"), pl.col("is_own")
    leads = rows.group_by("index").agg(lead=cosine.filter(~is_own).max() - cosine.filter(is_own).max())
    extent = np.zeros(len(ideas))
    extent[leads["index"]] = expit(STEEPNESS * (leads["lead"].to_numpy() - OTHER_SENSE_MARGIN))
    return extent
