"""Lists some ideas' best pairs, and the roots that would give them better ones."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexstore.arrays import Mask
from lexstore.errors import LexstoreError, note
from lexstore.results import Suggestions
from lexstore.scoring.gathering import closed_roots
from lexstore.scoring.pool import ScoredIdeas
from lexstore.scoring.readiness import usually_a_root
from lexstore.scoring.reasons import shared_words
from lexstore.store.connection import reading
from lexstore.store.default_ideas import default_ideas
from lexstore.store.given_tables import given_idea_lists
from lexstore.store.metadata import store_language
from lexstore.store.saved_versions import load_version, versions
from lexstore.store.suggestion_data import read_suggestion_data
from lexstore.vocabulary.forms import Forms
from lexstore.vocabulary.gloss_language import language_of_glosses, translated, without_stale_meanings
from lexstore.vocabulary.idea import COMPOUND, Idea
from lexstore.vocabulary.request import ReadingOptions, layered_settings
from lexstore.vocabulary.settings import Settings
from lexstore.vocabulary.suggestions import best_new_roots, find_idea, pair_remark

USUALLY = 0.6


def suggest(
    path: Path,
    typed: Sequence[str],
    idea_list: Any,
    column: str | None,
    name: str | None,
    top: int,
    settings_file: str | PathLike[str] | None,
    given_settings: dict[str, Any],
    encoding: str | None = None,
) -> Suggestions:
    if not typed:
        raise LexstoreError("Name at least one idea.")
    if top < 1:
        raise LexstoreError(f"top is {top}. Give 1 or more.")
    if idea_list is not None and name is not None:
        raise LexstoreError("Give ideas or a vocabulary's name, not both.")
    is_saved = idea_list is None and (name is not None or versions(path, None).height)
    version = load_version(path, name, None) if is_saved else None
    inherited = version.about["settings"] if version else {}
    settings = layered_settings(inherited, settings_file, given_settings)
    with reading(path) as connection:
        language = store_language(connection)
        ideas, among = (
            (default_ideas(connection, settings.without) if idea_list is None and not version else []),
            "the default ideas",
        )
    if version:
        ideas, among = version.ideas(), f"version {version.about['version']} of {version.about['name']!r}"
    elif idea_list is not None:
        (listed,) = given_idea_lists(path, [idea_list], ReadingOptions(column, None, encoding), None)
        ideas, among = listed.ideas, "your ideas"
    ideas = [idea for idea in ideas if idea.is_glossed]
    code = settings.gloss_language
    if version or idea_list is not None:
        ideas = translated(without_stale_meanings(ideas, code, inherited.get("gloss_language"), {}), code, language)
        found = [find_idea(gloss, ideas, language_of_glosses(code, language)) for gloss in typed]
    else:
        # The default ideas are in the store's language, so a foreign gloss that is spelled like one is a new idea.
        is_foreign = code not in (None, language.code)
        found = [find_idea(gloss, [] if is_foreign else ideas, language) for gloss in typed]
    asked = {idea.gloss: idea for idea in translated(found, code, language)}
    ideas = list(({idea.gloss: idea for idea in ideas} | asked).values())
    with reading(path) as connection:
        idea_data, spare = read_suggestion_data(connection, ideas, list(asked.values()), settings)

    wanted = np.array([idea.gloss in asked for idea in idea_data.ideas])
    scored = ScoredIdeas(idea_data, settings, wanted, wanted, spare)
    _note_roots(scored, idea_data.ideas, wanted, settings)
    is_spare = np.arange(len(wanted)) >= len(wanted) - spare
    usable = closed_roots(idea_data.ideas) if settings.closed_roots and settings.max_parts == 2 else ~is_spare
    pairs, wider = (scored.explained(scored.best_pairs(wanted, parts)) for parts in (usable, usable | is_spare))
    banned = [tuple(parts) for parts in inherited.get("banned", [])]
    forms = Forms(ideas, settings)
    best, new_roots = [], []
    for idea in asked.values():
        own, remark = (
            pairs.filter(idea=idea.gloss),
            pair_remark(idea, ideas, banned, language_of_glosses(code, language), forms),
        )
        best.append(own.head(top).with_columns(remark))
        new_roots.append(
            best_new_roots(wider.filter(idea=idea.gloss), scored.glosses.filter(is_spare).to_list(), own).with_columns(
                remark
            )
        )
    shared = shared_words(scored.evidence, idea_data.world, wanted, scored.glosses)
    return Suggestions(list(asked), among, pl.concat(best), pl.concat(new_roots), shared)


def _note_roots(scored: ScoredIdeas, ideas: list[Idea], wanted: Mask, settings: Settings) -> None:
    stays = wanted & (scored.evidence.is_core | (usually_a_root(scored.evidence, scored.scorer.weights) > USUALLY))
    for idea in (ideas[row] for row in np.flatnonzero(stays)):
        if idea.status != COMPOUND and not idea.parts and not settings.closed_roots:
            note(
                f"Most languages have a root for {idea.gloss!r}. "
                "To make it a compound, pin a pair or set its status to `compound`."
            )
