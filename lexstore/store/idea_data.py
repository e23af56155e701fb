"""Reads what a store says of a list of ideas."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import polars as pl

from lexstore.errors import require_one_of
from lexstore.language.glosses import Meaning, read_gloss, understand
from lexstore.language.lexicon import Lexicon, Word
from lexstore.language.parts_of_speech import plain_pos
from lexstore.language.world import DICTIONARIES, MODEL_WRITTEN, World, world_of
from lexstore.scoring.gathering import IdeaData
from lexstore.scoring.links import name_table
from lexstore.scoring.pool import require_scorable, scorer_class
from lexstore.scoring.precedents import words_needed
from lexstore.scoring.sense_queries import described, name_queries
from lexstore.store.connection import Connection
from lexstore.store.loading import load_compounds, load_vectors
from lexstore.store.metadata import store_language
from lexstore.store.queries import named_query
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.new_forms import IdeaUsage
from lexstore.vocabulary.settings import ScorerSettings


def about_words(connection: Connection, query: str, words: Iterable[str], left_out: Sequence[str] = ()) -> pl.DataFrame:
    wanted = pl.DataFrame({"word": list(set(words))}, {"word": pl.String})
    return named_query(
        connection, query, wanted=wanted, left_out=pl.DataFrame({"source": left_out}, {"source": pl.String})
    )


def read_lexicon(connection: Connection, words: Iterable[str]) -> Lexicon:
    facts = about_words(connection, "word_facts", words)
    return Lexicon(store_language(connection), (Word(*row) for row in facts.iter_rows()))


def read_meanings(connection: Connection, ideas: Sequence[Idea]) -> tuple[list[Meaning], Lexicon]:
    language = store_language(connection)
    glosses = [read_gloss(idea.lookup_text, language, idea.pos) for idea in ideas]
    # A definition such as `the sound of a dog` tells the part of speech where nothing else does.
    glosses = [
        gloss if gloss.pos else replace(gloss, pos=read_gloss(described(idea, with_examples=False), language).pos)
        for idea, gloss in zip(ideas, glosses, strict=True)
    ]
    lexicon = read_lexicon(connection, (spelling for gloss in glosses for spelling in gloss.lookups(language)))
    return [understand(gloss, language, lexicon.look_up) for gloss in glosses], lexicon


def read_world(connection: Connection) -> World:
    return world_of(store_language(connection).code, connection.table("precedents").pl())


def read_idea_data(
    connection: Connection, ideas: Sequence[Idea], settings: ScorerSettings, world: World | None = None
) -> IdeaData:
    """`world` replaces the store's, for a test on precedents that are held out."""
    require_scorable(ideas)
    left_out = _known_sources(connection, settings.without)
    world = (world or read_world(connection)).without(left_out)
    meanings, lexicon = read_meanings(connection, ideas)
    terms, names = name_table(meanings, lexicon)["word"], name_queries(ideas, meanings, world, lexicon.language)
    links, denials = (
        about_words(connection, f"pool_{name}", terms, left_out=left_out) for name in ("links", "denials")
    )
    words = [word for meaning in meanings for word in (*meaning.terms, *meaning.words, *meaning.notes)]
    wanted = [
        pl.Series(words, dtype=pl.String),
        terms,
        links["word"].unique(),
        words_needed(names, world, lexicon.language),
    ]
    vectors, defined = load_vectors(connection, pl.concat(wanted)), named_query(connection, "defined_words")
    compounds = load_compounds(connection) if scorer_class(settings.scorer).learns_from_compounds else None
    nouns = defined.filter(plain_pos(defined["pos"]) == "noun")["word"]
    return IdeaData(list(ideas), meanings, lexicon, vectors, links, denials, nouns, names, world, compounds, len(ideas))


def _known_sources(connection: Connection, named: Sequence[str]) -> list[str]:
    if named:
        sources = {MODEL_WRITTEN, DICTIONARIES, *named_query(connection, "evidence_sources")["source"].drop_nulls()}
        for name in named:
            require_one_of("source of evidence", name, sorted(sources))
    return list(named)


def read_usage(connection: Connection, ideas: Sequence[Idea]) -> IdeaUsage:
    meanings, lexicon = read_meanings(connection, ideas)
    terms = {idea.gloss: meaning.terms[0] for idea, meaning in zip(ideas, meanings, strict=True) if meaning.terms}
    ranks = {word: rank for rank, word in enumerate(lexicon.words) if lexicon.words[word].line is not None}
    commonest = sorted((gloss for gloss in terms if terms[gloss] in ranks), key=lambda gloss: ranks[terms[gloss]])
    found = load_vectors(connection, pl.Series(list(terms.values()), dtype=pl.String))
    rows = dict(zip(found.words, found.matrix, strict=True))
    vectors = {gloss: rows[term] for gloss, term in terms.items() if term in rows}
    return IdeaUsage(commonest, vectors, lexicon.language.taboo)
