"""Lists one idea's best pairs, and the roots that would give it better ones."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from lexstore.errors import LexstoreError, did_you_mean, note
from lexstore.language.lexicon import DEFAULT_IDEAS
from lexstore.results import Suggestions
from lexstore.scoring.pool import ScoredIdeas
from lexstore.store.connection import Connection, reading
from lexstore.store.given_tables import given_ideas
from lexstore.store.idea_data import common_words, linked_words, read_idea_data, read_meanings, store_language
from lexstore.store.saved_versions import load_version, versions
from lexstore.vocabulary.idea import COMPOUND, Idea
from lexstore.vocabulary.request import layered_settings
from lexstore.vocabulary.suggestions import best_new_roots, find_idea, pair_remark

ROOT_WORDS = 8000
"""A new root is one of this many commonest content words."""
ROOTS_TRIED = 40


def suggest(
    path: Path,
    typed: str,
    idea_list: Any,
    column: str | None,
    name: str | None,
    top: int,
    settings_file: str | PathLike[str] | None,
    given_settings: dict[str, Any],
    encoding: str | None = None,
) -> Suggestions:
    if top < 1:
        raise LexstoreError(f"top is {top}. Give 1 or more.")
    if idea_list is not None and name is not None:
        raise LexstoreError("Give ideas or a vocabulary's name, not both.")
    is_saved = idea_list is None and (name is not None or versions(path, None).height)
    version = load_version(path, name, None) if is_saved else None
    inherited = version.about["settings"] if version else {}
    settings = layered_settings(inherited, settings_file, given_settings)
    with reading(path) as connection:
        common, language = common_words(connection, ROOT_WORDS), store_language(connection)
    if version:
        ideas, among = version.ideas(), f"version {version.about['version']} of {version.about['name']!r}"
    elif idea_list is None:
        ideas, among = [Idea(word) for word in common[:DEFAULT_IDEAS]], "the store's commonest words"
    else:
        ideas, among = given_ideas(path, idea_list, column, encoding).ideas, "your ideas"
    idea = find_idea(typed, ideas, language)
    ideas = ideas if idea in ideas else [*ideas, idea]
    place = ideas.index(idea)
    with reading(path) as connection:
        spare = _spare_roots(connection, ideas, place, common)
        idea_data = read_idea_data(connection, [*ideas, *map(Idea, spare)], settings.scorer)

    scored = ScoredIdeas(idea_data, settings, spare=len(spare), for_one=True)
    if scored.evidence.is_core[place] and idea.status != COMPOUND and not idea.parts:
        note(f"A search keeps {idea.gloss!r} a root unless its status is `compound` or it is pinned to a pair.")
    rows = np.arange(len(idea_data.ideas))
    on_list = rows < len(ideas)
    pairs = scored.explained(*scored.pairs(rows == place, on_list))
    wider = scored.explained(*scored.pairs(rows == place, np.ones_like(on_list))) if spare else pairs.clear()
    remark = pair_remark(idea, ideas, [tuple(parts) for parts in inherited.get("banned", [])])
    new_roots = best_new_roots(wider, spare, pairs)
    return Suggestions(idea.gloss, among, pairs.head(top).with_columns(remark), new_roots.with_columns(remark))


def _spare_roots(connection: Connection, ideas: list[Idea], place: int, common: list[str]) -> list[str]:
    """Common words that are linked to the idea, and that no idea on the list looks up."""
    meanings, lexicon = read_meanings(connection, ideas)
    meaning, gloss = meanings[place], ideas[place].gloss
    if not meaning.terms and not meaning.words:
        raise LexstoreError(f"The store does not know {gloss!r}.{did_you_mean(gloss, common)}")
    free = (
        {*common, *meaning.words}
        - {term for other in meanings for term in other.terms}
        - {idea.gloss for idea in ideas}
    )
    linked = [*meaning.words, *linked_words(connection, meaning.terms)]
    forms = (form for word in linked for form in (word, lexicon.language.lemma(word) or word))
    return [word for word in dict.fromkeys(forms) if word in free][:ROOTS_TRIED]
