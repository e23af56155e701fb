"""Gathers what the user says of each idea's sense, from its gloss and their own columns."""

import re
from collections.abc import Sequence

import polars as pl

from lexstore.language.glosses import Meaning
from lexstore.language.word_lists import Language
from lexstore.language.world import MODEL_WRITTEN, World
from lexstore.scoring.senses import QUERY, context_words, headword_key
from lexstore.vocabulary.idea import Idea

SECOND_NAME = 0.95
DESCRIBES = re.compile(r"defini|descri|sense|gloss", re.IGNORECASE)
EXEMPLIFIES = re.compile(r"context|example", re.IGNORECASE)
"""The headings of the user's columns that say what an idea means, and of those that only use it in a sentence."""


def described(idea: Idea, with_examples: bool = True) -> str:
    """Most words of an example are beside the point, so it serves only where nothing else is said."""
    said, used = (
        "; ".join(cell for heading, cell in sorted(idea.other.items()) if cell and headings.search(heading))
        for headings in (DESCRIBES, EXEMPLIFIES)
    )
    is_telling = set(re.findall(r"\w+", said.lower())) - set(re.findall(r"\w+", idea.gloss.lower()))
    return said if is_telling or not with_examples else used


def name_queries(ideas: Sequence[Idea], meanings: Sequence[Meaning], world: World, language: Language) -> pl.DataFrame:
    """A row for each word that names an idea, with what the user says of its sense."""
    headwords = set(world.senses.filter(source=MODEL_WRITTEN)["idea"])

    def with_lemmas(names: Sequence[str]) -> list[str]:
        return [*names, *(lemma for name in names if name not in headwords and (lemma := language.lemma(name)))]

    rows = [
        (
            row,
            name,
            meaning.pos,
            "; ".join([meaning.note, described(idea)]),
            " ".join(meaning.names),
            SECOND_NAME if place else 1.0,
        )
        for row, (idea, meaning) in enumerate(zip(ideas, meanings, strict=True))
        for place, name in enumerate(with_lemmas(meaning.names))
    ]
    schema = {
        "idea": pl.UInt32,
        "word": pl.String,
        "pos": pl.String,
        "note": pl.String,
        "all": pl.String,
        "share": pl.Float64,
    }
    names = pl.DataFrame(rows, schema, orient="row").with_columns(headword_key(pl.col("word")))
    context = context_words(pl.concat_str("note", "all", separator="; "), language)
    names = names.with_columns(
        context=context.list.set_difference(pl.col("word").str.split(" ")), text=pl.lit(None, pl.String), no_verb=False
    )
    return names.unique(["idea", "word"], keep="first", maintain_order=True).select("idea", "share", *QUERY)
