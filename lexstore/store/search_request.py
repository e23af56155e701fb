"""Reads all that a search starts from: the user's lists and pool, and the version that it continues."""

from os import PathLike
from pathlib import Path

from lexstore.errors import LexstoreError, note, option
from lexstore.store.connection import reading
from lexstore.store.given_tables import given_ideas, given_pool, is_query
from lexstore.store.idea_data import default_ideas, store_language
from lexstore.store.paths import findable_path
from lexstore.store.saved_versions import load_version, versions
from lexstore.vocabulary.idea import Idea, IdeaList
from lexstore.vocabulary.own_pool import pool_words
from lexstore.vocabulary.request import (
    DEFAULT_NAME,
    Request,
    SearchOptions,
    inherited_settings,
    layered_settings,
    requested_ideas,
)
from lexstore.vocabulary.version import Version


def read_request(path: Path, options: SearchOptions) -> Request:
    name, continue_from, pool = options.name, options.continue_from, options.pool
    if name is not None and not name.strip():
        raise LexstoreError("The vocabulary's name is blank.")
    lists = [given_ideas(path, given, options.column, options.encoding) for given in options.idea_lists]
    origin = next((found.exported_from for found in lists if found.exported_from), None)
    name = name or (origin[0] if origin else None)
    if continue_from is None or continue_from is False:
        parent = origin and _exported_version(path, *origin)
    else:
        parent = load_version(path, name, None if continue_from is True else continue_from)
        lists = lists if origin else [IdeaList(parent.ideas()), *lists]  # An exported sheet says everything itself.
    inherited = inherited_settings(parent, options)
    settings = layered_settings(inherited, options.settings_file, options.settings)

    if pool is None and not options.settings.get("scorer"):
        pool = inherited.get("pool")
        if pool and not is_query(pool) and (beside_store := path.resolve().parent / Path(pool).expanduser()).is_file():
            pool = beside_store
    own_pool = None if pool is None else given_pool(path, pool, options.encoding)
    if not lists:
        with reading(path) as connection:
            if own_pool is None and settings.gloss_language not in (None, store_language(connection).code):
                raise LexstoreError(
                    f"{option('gloss_language')} needs a list of your own. Give it in {option('ideas')}."
                )
            ideas = (
                default_ideas(connection, settings.without)
                if own_pool is None
                else list(map(Idea, pool_words(own_pool)))
            )
        lists = [IdeaList(ideas)]
    turn = parent is not None and own_pool is None and parent.about["settings"]["head"] != settings.head
    with reading(path) as connection:
        language = store_language(connection)
    ideas, bans = requested_ideas(lists, options, settings, inherited, turn, language)

    name = name or (parent.about["name"] if parent else DEFAULT_NAME)
    parent_version = parent.about["version"] if parent and parent.about["name"] == name else None
    pool_origin = str(pool) if isinstance(pool, str | PathLike) else None
    if pool_origin and not is_query(pool_origin) and (file := Path(pool_origin).expanduser()).is_file():
        pool_origin = findable_path(file, path.resolve().parent)
    return Request(name, parent_version, ideas, bans, settings, own_pool, pool_origin)


def _exported_version(path: Path, name: str, version: int) -> Version | None:
    """The version that a sheet was exported from, where this store has it."""
    saved = versions(path, None).filter(name=name)["version"].to_list()
    said = f"The sheet is from version {version} of {name!r}"
    if version not in saved:
        note(f"{said}, which this store lacks. Give its options again, such as the joiner, the head and any bans.")
        return None
    if version < max(saved):
        note(f"{said}. What was changed up to version {max(saved)} is left out, unless the sheet has it too.")
    return load_version(path, name, version)
