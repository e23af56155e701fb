"""Decides which sense of its word an idea or a part has, from its part of speech and the words that describe it."""

from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexstore.arrays import Floats, cosines, unit_rows
from lexstore.language.parts_of_speech import plain_pos
from lexstore.language.word_lists import Language
from lexstore.language.world import MODEL_WRITTEN, World
from lexstore.models.compounds import Vectors, positions

# These are terms of a sense's log odds. A word keeps its commonest sense unless the context clearly speaks for another.
CONTEXT_COSINE, SHARED_WORD = 7.0, 1.2
LATER_SENSE, OTHER_POS, VERB_UNMARKED = -1.7, -4.0, -5.0
LEAST_WEIGHT = 0.2

QUERY: dict[str, Any] = {
    "word": pl.String,
    "pos": pl.String,
    "text": pl.String,
    "context": pl.List(pl.String),
    "no_verb": pl.Boolean,
}
"""What is said of a word. `pos` is empty for any, and `text` may be one of its senses, word for word."""


def headword_key(word: pl.Expr) -> pl.Expr:
    """`Mother-in-law` and `mother in law` are one word."""
    return word.str.to_lowercase().str.replace_all(r"[\s_-]+", " ")


def context_words(text: pl.Expr, language: Language) -> pl.Expr:
    """Without the function words, and without what is denied: `the substance, not the vessel`."""
    text = text.fill_null("").str.to_lowercase()
    if language.negations:
        text = text.str.replace_all(rf"\b({'|'.join(sorted(language.negations))})\b[^,;.()]*", " ")
    return text.str.extract_all(r"\p{L}{2,}").list.filter(~pl.element().is_in(sorted(language.function)))


def sense_inventory(world: World, words: pl.Series, language: Language) -> pl.DataFrame:
    """The senses of these words by each source, with their `prior` log odds and the `words` that describe them."""
    identity = ["source", "idea", "pos", "sense"]
    is_wanted = headword_key(pl.col("idea")).is_in(words.implode())
    listed = world.senses.filter(is_wanted)
    unlisted = world.precedents.filter(is_wanted).select(identity).unique(maintain_order=True)
    unlisted = unlisted.join(listed, identity, "anti", nulls_equal=True, maintain_order="left")
    senses = pl.concat([listed, unlisted], how="diagonal").with_row_index("sense_id")
    senses = senses.with_columns(word=headword_key(pl.col("idea")), tag="pos", pos=plain_pos(senses["pos"]))
    rank = pl.col("sense_rank").fill_null(pl.int_range(1, pl.len() + 1).over("source", "word", "pos"))
    # Of a word's parts of speech, the one that most languages translate is likeliest, or else the one listed first.
    translated = pl.col("languages").fill_null(0).max().over("word", "pos") + 10
    is_later_pos = pl.col("pos") != pl.col("pos").first().over("source", "word")
    pos_prior = (translated / translated.max().over("word")).log() - is_later_pos / 10
    description = pl.concat_str("sense", pl.col("pairs").str.extract("^([^;]*)"), separator=" ", ignore_nulls=True)
    return senses.with_columns(
        prior=LATER_SENSE * (rank - 1).sqrt() + pos_prior,
        words=context_words(description, language).list.set_difference(pl.col("word").str.split(" ")),
    )


class TextVectors:
    """The direction of a bag of words, once what all words share is taken away."""

    def __init__(self, vectors: Vectors) -> None:
        self.words = vectors.words.sort()
        units = unit_rows(vectors[self.words])
        self.units = unit_rows(units - units.sum(axis=0) / np.float32(len(units) + 100))

    def of(self, bags: pl.Series) -> Floats:
        words = bags.to_frame("word").with_row_index().explode("word")
        columns = positions(words["word"], self.words)
        cells = words["index"].to_numpy()[columns >= 0], columns[columns >= 0]
        counts = csr_array((np.ones(len(cells[0]), np.float32), cells), (len(bags), len(self.words)))
        return unit_rows(counts @ self.units)


def choose_senses(queries: pl.DataFrame, inventory: pl.DataFrame, texts: TextVectors) -> pl.DataFrame:
    """For each `query` (its row), the senses that it may have, each with a `weight` up to 1.

    The model-written senses are few and far apart, so one of them is chosen first. Another source's many fine senses
    are then weighed, but for those that belong to a different coarse one.
    """
    queries = queries.with_row_index("query")
    written, others = (inventory.filter((pl.col("source") == MODEL_WRITTEN) == side) for side in (True, False))

    def likeliest(asked: pl.DataFrame) -> pl.DataFrame:
        return _weighed(_candidates(asked, written), texts).filter(pl.col("weight") == 1).unique("query", keep="first")

    coarse = likeliest(queries)
    described = others.drop_nulls("sense").select(
        "word", "pos", query="sense_id", text="sense", context="words", no_verb=False
    )
    coarse_of_fine = likeliest(described).select(sense_id="query", coarse_id="sense_id")
    informed = queries.join(coarse.select("query", chosen="sense_id", chosen_pos="pos"), "query", "left")
    informed = informed.with_columns(
        pl.when(pos="").then(pl.col("chosen_pos").fill_null("")).otherwise("pos").alias("pos")
    )
    candidates = _candidates(informed, others).join(coarse_of_fine, "sense_id", "left", maintain_order="left")
    is_named = pl.col("text").eq_missing(pl.col("sense")) & pl.col("text").is_not_null()
    fine = _weighed(candidates.filter((pl.col("coarse_id") == pl.col("chosen")).fill_null(True) | is_named), texts)
    return pl.concat([coarse, fine.filter(pl.col("weight") >= LEAST_WEIGHT)]).sort("query", maintain_order=True)


def _candidates(queries: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    rows = queries.rename({"pos": "asked_pos"})
    rows = rows.join(senses.select("sense_id", "source", "word", "pos", "sense", "prior", "words"), "word")
    # An adjective may be given as a verb (to be hungry), but the fly is never to fly.
    return rows.filter(~(pl.col("asked_pos") + pl.col("pos")).is_in(["nounverb", "verbnoun"])).sort("query", "sense_id")


def _weighed(rows: pl.DataFrame, texts: TextVectors) -> pl.DataFrame:
    asked, own = pl.col("asked_pos"), pl.col("pos")
    is_open = (pl.len().over("query", "source") > 1) & (pl.col("context").list.len() > 0)
    open_rows = rows.with_row_index().filter(is_open)
    contexts, described = open_rows.unique("query", maintain_order=True), open_rows.unique("sense_id").sort("sense_id")
    directions = np.vstack([texts.of(contexts["context"]), texts.of(described["words"])])
    similarity = np.zeros(rows.height, np.float32)
    similarity[open_rows["index"]] = cosines(
        directions,
        np.searchsorted(contexts["query"], open_rows["query"]),
        np.searchsorted(described["sense_id"], open_rows["sense_id"]) + contexts.height,
    )
    logit = (
        pl.col("prior")
        + CONTEXT_COSINE * pl.lit(pl.Series(similarity))
        + SHARED_WORD * pl.col("context").list.set_intersection("words").list.len().sqrt()
        + OTHER_POS * ((asked != "") & (own != asked))
        + VERB_UNMARKED * (pl.col("no_verb") & (own == "verb"))
        + pl.when(pl.col("text") == pl.col("sense")).then(100).otherwise(0)
    )
    rows = rows.select("query", "sense_id", "source", "pos", logit=logit)
    return rows.with_columns(weight=(pl.col("logit") - pl.col("logit").max().over("query", "source")).exp()).drop(
        "logit"
    )
