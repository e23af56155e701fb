"""Finds the ideas on the list that can stand for a precedent's part: its own word, or else a near one."""

import numpy as np
import polars as pl

from lexstore.arrays import Mask, cosines, top_columns, unit_rows
from lexstore.language.world import World
from lexstore.models.compounds import Vectors, positions
from lexstore.scoring.evidence import blocks

# What is left of a match where the word is the same, and the part of speech or the sense is not.
UNMARKED_POS, NOUN_FOR_ADJECTIVE, VERB_FOR_OTHER = 0.8, 0.75, 0.4
UNMARKED_SENSE, ASSUMED_SENSE, STATED_SENSE = 0.7, 0.3, 0.1
ON_THE_LIST = 0.65
"""A part whose own word matches this well needs no stand-in."""
WEAKEST, BEST_STAND_IN = 0.3, 0.9
WEAKEST_STAND_IN = 0.6
SECOND_CHOICE = 0.7
"""What is left of a synonym's match where it is not needed as a stand-in."""
SYNONYM_GAIN, SHARED_WORD_GAIN, FORM_GAIN = 0.25, 0.18, 0.15
UNKNOWN_COSINE = 0.5
STAND_INS_A_PART = 2


def match_parts(
    parts: pl.DataFrame, names: pl.DataFrame, world: World, vectors: Vectors, groups: list[Mask], closed: bool
) -> pl.DataFrame:
    """`part`, `idea` and a `match` up to 1. Both frames have `word`, `pos`, `sense_id` and `has_context`.

    Each of `groups` is a set of ideas that should be able to say every part by itself. With `closed`, the last one
    is the only roots that there will be, so its nearest idea serves however far it is.
    """
    own = _same_word(parts, names)
    near = _near_words(parts, names, world, vectors)
    found = [own, near.filter("is_synonym").select("part", "idea", match=SECOND_CHOICE * pl.col("match"))]
    for number, group in enumerate(groups, 1):
        in_group = pl.col("idea").is_in(pl.Series(np.flatnonzero(group), dtype=pl.UInt32).implode())
        served = own.filter(in_group, pl.col("match") >= ON_THE_LIST)
        stand_ins = near.filter(in_group).drop("is_synonym")
        if closed and number == len(groups):
            stand_ins = pl.concat([stand_ins, _nearest(parts, names.filter(in_group), vectors)])
        stand_ins = stand_ins.join(served, "part", "anti").group_by("part", "idea").agg(pl.col("match").max())
        stand_ins = stand_ins.sort("match", "idea", descending=[True, False])
        found.append(stand_ins.group_by("part").head(STAND_INS_A_PART))
    return pl.concat(found).group_by("part", "idea").agg(pl.col("match").max()).sort("part", "idea")


def _pos_fit() -> pl.Expr:
    ours, theirs = pl.col("pos"), pl.col("pos_right")
    return (
        pl.when((ours == theirs) | (ours == "") | (theirs == ""))
        .then(1.0)
        .when(~pl.col("has_pos"))
        .then(UNMARKED_POS)
        .when((ours != "verb") & (theirs != "verb"))
        .then(NOUN_FOR_ADJECTIVE)
        .otherwise(VERB_FOR_OTHER)
    )


def _same_word(parts: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    differs = (pl.col("sense_id") != pl.col("sense_id_right")).fill_null(False)
    same_pos = pl.col("pos") == pl.col("pos_right")
    sense_fit = (
        pl.when(~differs)
        .then(1.0)
        .when(~pl.col("has_context_right") | ~pl.col("is_coarse"))
        .then(pl.when(same_pos).then(UNMARKED_SENSE).otherwise(1.0))
        .when(~same_pos & ~pl.col("is_polysemous"))
        .then(1.0)
        .when("has_context")
        .then(STATED_SENSE)
        .otherwise(ASSUMED_SENSE)
    )
    rows = parts.drop("has_pos", "is_polysemous").join(names.with_columns(is_sole=pl.len().over("idea") == 1), "word")
    rows = rows.select("part", "idea", "is_sole", match=pl.col("share") * _pos_fit() * sense_fit)
    # Where the list has both the fly and to fly, each part takes its own, and `to go` goes before `to go or return`.
    match = pl.col("match")
    is_outdone = ~pl.col("is_sole") & (match <= (match * pl.col("is_sole")).max().over("part"))
    return rows.filter(match >= WEAKEST, match >= BEST_STAND_IN * match.max().over("part"), ~is_outdone).drop("is_sole")


def _near_words(parts: pl.DataFrame, names: pl.DataFrame, world: World, vectors: Vectors) -> pl.DataFrame:
    """Synonyms, meanings that languages say with one word, and forms of one word, each as near as its vector is."""
    commonest = world.senses.filter(pl.col("sense_rank") == 1, pl.col("languages").is_not_null())
    commonest = commonest.select("pos", "sense", word="idea")
    synonyms = commonest.join(commonest, ["pos", "sense"]).select(
        "word", "pos", other="word_right", other_pos="pos", gain=SYNONYM_GAIN
    )
    families = pl.col("families")
    shared = world.colexifications.select(
        word="idea", pos="pos", other="other", other_pos="other_pos", gain=SHARED_WORD_GAIN * families / (families + 3)
    )
    stem = pl.col("word").str.head(5).alias("stem")
    forms = (
        parts.select("word", "pos", stem)
        .unique()
        .join(names.select(stem, other="word", other_pos="pos").unique(), "stem")
    )
    forms = forms.filter(~pl.col("word").str.contains(" "), ~pl.col("other").str.contains(" ")).drop("stem")
    related = pl.concat([synonyms, shared, forms.with_columns(gain=FORM_GAIN)]).filter(
        pl.col("word") != pl.col("other")
    )
    rows = parts.filter("is_commonest").join(related, ["word", "pos"])
    rows = rows.join(names.filter("is_commonest"), left_on=["other", "other_pos"], right_on=["word", "pos"])
    one, other = (positions(rows[side], vectors.words) for side in ("word", "other"))
    has_vectors = (one >= 0) & (other >= 0)
    cosine = np.full(rows.height, UNKNOWN_COSINE)
    cosine[has_vectors] = cosines(unit_rows(vectors.matrix), one[has_vectors], other[has_vectors])
    match = (pl.lit(pl.Series(cosine)) + pl.col("gain")).clip(upper_bound=BEST_STAND_IN)
    rows = rows.select("part", "idea", match=match * pl.col("share"), is_synonym=pl.col("gain") == SYNONYM_GAIN)
    return rows.filter(pl.col("match") >= WEAKEST_STAND_IN)


def _nearest(parts: pl.DataFrame, names: pl.DataFrame, vectors: Vectors) -> pl.DataFrame:
    parts, names = (rows.filter(pl.col("word").is_in(vectors.words.implode())) for rows in (parts, names))
    if names.is_empty():
        return pl.DataFrame(schema={"part": pl.UInt32, "idea": pl.UInt32, "match": pl.Float64})
    wanted, listed = (unit_rows(vectors[rows["word"]]) for rows in (parts, names))
    runs = blocks(np.arange(len(wanted)), len(listed))
    nearest = np.vstack([top_columns(wanted[run] @ listed.T, STAND_INS_A_PART) for run in runs])
    match = np.einsum("pd,pnd->pn", wanted, listed[nearest]).clip(0, BEST_STAND_IN)
    part = parts["part"].gather(np.repeat(np.arange(len(wanted)), nearest.shape[1]))
    return pl.DataFrame(
        {"part": part, "idea": names["idea"].gather(nearest.ravel()), "match": match.ravel().astype(float)}
    )
