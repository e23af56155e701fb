"""Reads what a suggestion needs: the ideas on the list that could matter to it, and roots that the list lacks."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from lexstore.errors import LexstoreError, did_you_mean
from lexstore.language.glosses import Meaning, read_gloss
from lexstore.language.lexicon import DEFAULT_IDEAS
from lexstore.language.word_lists import Language
from lexstore.language.world import World
from lexstore.scoring.gathering import IdeaData
from lexstore.scoring.scorer import FEW_LINKS
from lexstore.store.connection import Connection
from lexstore.store.default_ideas import common_words
from lexstore.store.idea_data import about_words, read_idea_data, read_meanings, read_world
from lexstore.vocabulary.gloss_language import advice_on_unknown
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.settings import ScorerSettings

SHORT_LIST = 500
"""A list of up to this many ideas is read whole."""
LINKS_TRIED, ROOTS_TRIED, PRODUCTIVE_PARTS = 150, 30, 120
BASIC_WORDS = 8000
"""In a store with few precedents, a new root is one of this many commonest content words."""


def read_suggestion_data(
    connection: Connection, ideas: Sequence[Idea], asked: Sequence[Idea], settings: ScorerSettings
) -> tuple[IdeaData, int]:
    """The data on some of `ideas` and then on some spare roots, and the number of those."""
    world = read_world(connection).without(list(settings.without))
    uses = pl.concat(
        world.precedents.select("idea", word=f"{side}_word", pos=f"{side}_pos") for side in ("left", "right")
    )
    meanings, lexicon = read_meanings(connection, asked)
    language, related, tried = lexicon.language, set[str](), dict[str, None]()
    terms = [term for meaning in meanings for term in meaning.terms]
    links = about_words(connection, "pool_links", terms, settings.without)
    is_rich = uses["idea"].n_unique() > DEFAULT_IDEAS
    basic = set(uses["word"].unique() if is_rich else common_words(connection, BASIC_WORDS))
    for idea, meaning in zip(asked, meanings, strict=True):
        _require_known(connection, idea, meaning, world, language)
        own = uses.filter(pl.col("idea").is_in(meaning.names))
        own = (
            own.group_by("word", is_verb=pl.col("pos").eq_missing("verb"))
            .len()
            .sort("len", "word", "is_verb", descending=[True, False, False])
        )
        linked = _strongest_words(links.filter(pl.col("term").is_in(meaning.terms)))
        lemmas = [*meaning.words, *(language.lemma(word) or word for word in linked)]
        related |= {*linked, *lemmas, *own["word"], *_near_precedents(own["word"], uses, world)}
        words = [f"to {word}" if is_verb else word for word, is_verb, _ in own.iter_rows()]
        words += [word for word in lemmas if (word in basic or word in meaning.words) and word not in own["word"]]
        taken = _looked_up(_mentioning(ideas, related, language), language)
        tried |= dict.fromkeys(
            [word for word in dict.fromkeys(words) if word.removeprefix("to ") not in taken][:ROOTS_TRIED]
        )
    related |= set(uses["word"].value_counts().sort("count", "word").tail(PRODUCTIVE_PARTS)["word"])
    # An idea without links takes its parts from the nearest vectors, which could be any on the list.
    reads_all = (
        len(ideas) <= SHORT_LIST or settings.closed_roots or not is_rich or len(related) <= PRODUCTIVE_PARTS + FEW_LINKS
    )
    kept = (
        ideas
        if reads_all
        else list({idea.gloss: idea for idea in [*_mentioning(ideas, related, language), *asked]}.values())
    )
    spare = [Idea(word) for word in tried if word not in {idea.gloss for idea in kept}]
    idea_data = read_idea_data(connection, [*kept, *spare], settings, world)
    return replace(idea_data, list_size=len(ideas)), len(spare)


def _require_known(connection: Connection, idea: Idea, meaning: Meaning, world: World, language: Language) -> None:
    has_senses = any(rows["idea"].is_in(meaning.names).any() for rows in (world.precedents, world.senses))
    if not (meaning.terms or meaning.words or has_senses):
        advice = did_you_mean(idea.gloss, common_words(connection, BASIC_WORDS))
        raise LexstoreError(f"The store does not know {idea.gloss!r}.{advice}{advice_on_unknown(idea, language)}")


def _strongest_words(links: pl.DataFrame) -> pl.Series:
    strengths = links.group_by("word").agg(strength=(pl.col("weight") / pl.col("words").sqrt()).sum().round(4))
    return strengths.sort("strength", "word", descending=[True, False])["word"].head(LINKS_TRIED)


def _near_precedents(parts: pl.Series, uses: pl.DataFrame, world: World) -> list[str]:
    """What could stand in for these parts, and the ideas that are said with two of them."""
    stand_ins = world.colexifications.filter(pl.col("idea").is_in(parts.implode()), pl.col("families") > 2)["other"]
    rivals = uses.filter(pl.col("word").is_in(parts.implode())).filter(pl.n_unique("word").over("idea") > 1)["idea"]
    return [*stand_ins, *rivals]


def _mentioning(ideas: Sequence[Idea], words: set[str], language: Language) -> list[Idea]:
    """A quick sieve, since reading every gloss of a long list would take most of a suggestion's time."""
    last_words = {word.rpartition(" ")[2] for word in words} - language.markers.keys() - language.fillers
    return [idea for idea in ideas if not last_words.isdisjoint(re.findall(r"\w+", idea.lookup_text.lower()))]


def _looked_up(ideas: Sequence[Idea], language: Language) -> set[str]:
    return {word.lower() for idea in ideas for word in read_gloss(idea.lookup_text, language).alternatives}
