"""What each form can mean as a part of a compound, and how likely each meaning is before the compound is seen."""

import tomllib
from pathlib import Path

import polars as pl

from .lexicon import Lexicon
from .wordnet import WordNet

CORRECTIONS = tomllib.loads(Path(__file__).with_name("corrections.toml").read_text(encoding="utf-8"))
# A part must have a plain English word: at least this common, per million.
RAREST_PART = 1.5
SENSES_PER_PART = 8
# These stand for prefixes that are also words for units, as kilo does in kilometre.
ABBREVIATION = "^(.|[^aeiouy]+)$"
FORM = ["language", "part_key"]


def part_senses(entries: pl.DataFrame, lexicon: Lexicon, wordnet: WordNet) -> pl.DataFrame:
    """One row for each sense of each form, with its synset as `part`, and its `prior` probability."""
    misread = [(language, *pair.split()) for language, pairs in CORRECTIONS["misread"].items() for pair in pairs]
    weight = (
        pl.col("trust") ** 1.5
        * (1 + pl.col("popularity"))
        * pl.col("frequency").clip(upper_bound=100) ** 0.15
        * pl.col("share") ** 0.3
    )
    return (
        entries.join(nouns_of_adjectives(lexicon, wordnet), on="synset", how="left")
        .select("language", "trust", part_key="key", part=pl.coalesce("target", "synset"))
        .group_by(*FORM, "part")
        .agg(pl.col("trust").max())
        .join(lexicon.synsets, left_on="part", right_on="synset")
        .join(pl.DataFrame(misread, [*FORM, "word"], orient="row"), on=[*FORM, "word"], how="anti")
        .with_columns(weight=weight)
        .sort(*FORM, -pl.col("weight"), "part")
        .with_columns(prior=(pl.col("weight") / pl.col("weight").sum().over(FORM)).round(5))
        .filter(
            pl.int_range(pl.len()).over(FORM) < SENSES_PER_PART,
            pl.col("frequency") >= RAREST_PART,
            pl.col("pos") != "adverb",
            ~pl.col("word").str.contains(ABBREVIATION),
        )
        .join(plainer_words(), on=["word", "pos", "sense_rank"], how="left")
        .with_columns(word=pl.coalesce("plainer", "word"))
        .select(*FORM, "part", "word", "pos", "trust", "frequency", "share", "sense_rank", "popularity", "prior")
    )


def nouns_of_adjectives(lexicon: Lexicon, wordnet: WordNet) -> pl.DataFrame:
    """As a part, an adjective such as lunar stands for its noun."""
    relational = lexicon.synsets.filter(category="adj.pert")
    pertainyms = wordnet.pointers.filter(symbol="\\").join(relational, on="synset", how="semi")
    return pertainyms.group_by("synset").agg(pl.col("target").min())


def plainer_words() -> pl.DataFrame:
    rows = [(word, pos, 1, plain) for pos, words in CORRECTIONS["plainer"].items() for word, plain in words.items()]
    return pl.DataFrame(rows, ["word", "pos", "sense_rank", "plainer"], orient="row")
