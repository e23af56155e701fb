"""Scores a list of ideas as a search would, without searching."""

from lexstore.scoring.pool import candidate_pool
from lexstore.store.connection import reading
from lexstore.store.default_ideas import default_ideas as stores_ideas
from lexstore.store.idea_data import read_idea_data
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.settings import ScorerSettings


def idea_data(store, ideas, settings=None):
    with reading(store.path) as connection:
        return read_idea_data(
            connection, [Idea(idea) if isinstance(idea, str) else idea for idea in ideas], settings or ScorerSettings()
        )


def scored_pool(store, ideas, **settings):
    settings = ScorerSettings(**settings)
    return candidate_pool(idea_data(store, ideas, settings), settings)


def default_ideas(store):
    with reading(store.path) as connection:
        return stores_ideas(connection)
