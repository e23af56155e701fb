"""Reads what a store says of a list of ideas."""

from collections.abc import Iterable, Sequence

import polars as pl

from lexstore.language.glosses import Meaning, read_gloss, understand
from lexstore.language.lexicon import DEFAULT_IDEAS, Lexicon, Word, content_words
from lexstore.language.word_lists import Language, language
from lexstore.scoring.gathering import IdeaData
from lexstore.scoring.links import name_table
from lexstore.scoring.pool import require_scorable, scorer_class
from lexstore.store.connection import Connection
from lexstore.store.freshness import warn_if_stale
from lexstore.store.loading import load_fits, load_vectors, query_with
from lexstore.store.metadata import read_settings
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.new_forms import IdeaUsage


def store_language(connection: Connection) -> Language:
    return language(read_settings(connection)["language"])


def _about(connection: Connection, query: str, words: Iterable[str]) -> pl.DataFrame:
    return query_with(connection, query, wanted=pl.DataFrame({"word": list(set(words))}, {"word": pl.String}))


def read_lexicon(connection: Connection, words: Iterable[str]) -> Lexicon:
    facts = _about(connection, "word_facts", words)
    return Lexicon(store_language(connection), (Word(*row) for row in facts.iter_rows()))


def common_words(connection: Connection, most: int = DEFAULT_IDEAS) -> list[str]:
    """The store's commonest content words, the commonest first."""
    commonest = query_with(connection, "commonest_words")["word"].unique(maintain_order=True).to_list()
    return content_words(commonest, read_lexicon(connection, commonest), most)


def linked_words(connection: Connection, words: Iterable[str]) -> list[str]:
    return _about(connection, "pool_words", words)["word"].to_list()


def read_meanings(connection: Connection, ideas: Sequence[Idea]) -> tuple[list[Meaning], Lexicon]:
    language = store_language(connection)
    glosses = [read_gloss(idea.means or idea.gloss, language, idea.pos) for idea in ideas]
    lexicon = read_lexicon(connection, (spelling for gloss in glosses for spelling in gloss.lookups(language)))
    return [understand(gloss, language, lexicon.look_up) for gloss in glosses], lexicon


def read_idea_data(connection: Connection, ideas: Sequence[Idea], scorer: str) -> IdeaData:
    require_scorable(ideas)
    meanings, lexicon = read_meanings(connection, ideas)
    names = name_table(meanings, lexicon)["word"]
    links, denials = (_about(connection, f"pool_{name}", names) for name in ("links", "denials"))
    words = [word for meaning in meanings for word in (*meaning.terms, *meaning.words, *meaning.notes)]
    vectors = load_vectors(connection, pl.concat([pl.Series(words, dtype=pl.String), names, links["word"].unique()]))
    nouns, size = query_with(connection, "defined_nouns")["word"], query_with(connection, "pool_store_size").item()
    fits = None
    if scorer_class(scorer).model:
        warn_if_stale(connection)
        fits = load_fits(connection)
    return IdeaData(list(ideas), meanings, lexicon, vectors, links, denials, nouns, size, fits)


def read_usage(connection: Connection, ideas: Sequence[Idea]) -> IdeaUsage:
    meanings, lexicon = read_meanings(connection, ideas)
    terms = {idea.gloss: meaning.terms[0] for idea, meaning in zip(ideas, meanings, strict=True) if meaning.terms}
    ranks = {word: rank for rank, word in enumerate(lexicon.words) if lexicon.words[word].line is not None}
    commonest = sorted((gloss for gloss in terms if terms[gloss] in ranks), key=lambda gloss: ranks[terms[gloss]])
    found = load_vectors(connection, pl.Series(list(terms.values()), dtype=pl.String))
    rows = dict(zip(found.words, found.matrix, strict=True))
    vectors = {gloss: rows[term] for gloss, term in terms.items() if term in rows}
    return IdeaUsage(commonest, vectors, lexicon.language.offensive)
