"""Chooses the ideas of a search for which the user gives none."""

from collections.abc import Sequence

import polars as pl

from lexstore.language.lexicon import DEFAULT_IDEAS, content_words
from lexstore.language.needed import needed_words
from lexstore.language.world import marked_gloss
from lexstore.store.connection import Connection
from lexstore.store.idea_data import read_lexicon, read_world
from lexstore.store.metadata import store_language
from lexstore.store.queries import named_query
from lexstore.vocabulary.idea import Idea


def common_words(connection: Connection, most: int = DEFAULT_IDEAS) -> list[str]:
    """The store's commonest content words, the commonest first."""
    commonest = named_query(connection, "commonest_words")["word"].unique(maintain_order=True).to_list()
    return content_words(commonest, read_lexicon(connection, commonest), most)


def default_ideas(connection: Connection, without: Sequence[str] = ()) -> list[Idea]:
    """The ideas that a language needs, or where the store lacks their words, its commonest content words."""
    needed = needed_words(read_world(connection).without(list(without)), store_language(connection))
    known = [word for word in read_lexicon(connection, needed["word"]).words.values() if word.says_something]
    needed = needed.filter(pl.col("word").is_in([word.word for word in known]))
    # A verb is marked, so that it can stand beside the noun. Of a noun and an adjective, the more needed stays.
    gloss = marked_gloss("word", "pos")
    needed = needed.select(gloss.alias("gloss"), "pos").unique("gloss", keep="first", maintain_order=True)
    if needed.height < DEFAULT_IDEAS:
        return [Idea(word) for word in common_words(connection)]
    return [Idea(gloss, pos=pos) for gloss, pos in needed.head(DEFAULT_IDEAS).iter_rows()]
