"""Says the mined precedents in a list's own glosses, without help from the scorer. A pair among them agrees."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from lexstore.language.glosses import read_gloss
from lexstore.language.word_lists import language
from lexstore.language.world import World
from lexstore.vocabulary.idea import Idea

PAIR = [
    pl.min_horizontal("left_word", "right_word").alias("one"),
    pl.max_horizontal("left_word", "right_word").alias("other"),
]


def real_pairs(precedents: pl.DataFrame, meanings: pl.DataFrame, ideas: Sequence[Idea]) -> pl.DataFrame:
    """`idea`, its two parts in order of spelling as `one` and `other`, and the `language` and `family` that say it so.

    Only a word's commonest sense counts. A part may be said with its word or with a WordNet synonym.
    """
    glosses = [(idea.gloss, read_gloss(idea.gloss, language("en"), idea.pos)) for idea in ideas]
    rows = [(text, word.lower(), gloss.pos) for text, gloss in glosses for word in gloss.alternatives]
    listed = pl.DataFrame(rows, ["gloss", "word", "pos"], orient="row")
    commonest = meanings.filter(sense_rank=1).select("pos", "sense", word="idea")
    synonyms = commonest.join(commonest, ["pos", "sense"]).join(listed, ["word", "pos"])
    as_parts = pl.concat([listed, synonyms.select("gloss", word="word_right", pos="pos")]).unique()

    def said(rows: pl.DataFrame, column: str, pos: str, among: pl.DataFrame) -> pl.DataFrame:
        rows = rows.join(among.rename({"pos": "gloss_pos"}), left_on=column, right_on="word")
        rows = rows.filter((pl.col("gloss_pos") == "") | (pl.col("gloss_pos") == pl.col(pos)))
        return rows.drop(column, "gloss_pos").rename({"gloss": column})

    pairs = said(precedents.join(commonest.rename({"word": "idea"}), ["idea", "pos", "sense"]), "idea", "pos", listed)
    for side in ("left", "right"):
        pairs = said(pairs, f"{side}_word", f"{side}_pos", as_parts)
    pairs = pairs.select("idea", *PAIR, "language", "family")
    return pairs.filter(pl.concat_list("idea", "one", "other").list.n_unique() == 3).unique()


def without_precedents_for(glosses: pl.Series, world: World, meanings: pl.DataFrame) -> World:
    """The precedents of these ideas' words go, and so do those of their synonyms."""
    words = {word.lower() for gloss in glosses for word in read_gloss(gloss, language("en")).alternatives}
    senses = meanings.filter(pl.col("idea").is_in(list(words)), sense_rank=1)
    gone = [*words, *meanings.join(senses, ["pos", "sense"], "semi")["idea"]]
    return replace(world, precedents=world.precedents.filter(~pl.col("idea").is_in(gone)))
