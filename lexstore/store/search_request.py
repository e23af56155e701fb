"""Reads all that a search starts from: the user's lists and pool, and the version that it continues."""

from os import PathLike
from pathlib import Path

from lexstore.errors import LexstoreError, counted, first_few, note, option
from lexstore.store.connection import reading
from lexstore.store.default_ideas import default_ideas
from lexstore.store.given_pools import continued_pool, given_pool
from lexstore.store.given_tables import given_idea_lists, is_query
from lexstore.store.metadata import store_language
from lexstore.store.output_sheets import unread_edits
from lexstore.store.saved_versions import StoredVersions, load_version
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.merging import IdeaList, merged, with_words_kept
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

SPELLING = ("joiner", "phonology")
SHEET, LISTS, MIXED = "sheet", "lists", "mixed"


def read_request(path: Path, options: SearchOptions) -> Request:
    if options.name is not None and not options.name.strip():
        raise LexstoreError("The vocabulary's name is blank.")
    saved = StoredVersions(path)
    lists = given_idea_lists(path, options.idea_lists, options.reading, options.name)
    export = next((found for found in lists if found.exported_from), None)
    parent, base = _starting_point(saved, options, export)
    origin = parent.key if parent else export and export.exported_from
    name = options.name or (origin[0] if origin else DEFAULT_NAME)
    if options.output:
        continued = name if options.continues else None
        lists = [*unread_edits(path, options.output, options.reading, lists, continued), *lists]
    renamed = {old: new for found in lists for old, new in found.renamed.items()}
    inherited = inherited_settings(parent, options, renamed)

    if options.pool is not None:
        pool = given_pool(path, options.pool, options.reading.encoding)
    elif inherited.get("pool") and not options.settings.get("scorer"):
        pool = continued_pool(path, inherited["pool"], options.reading.encoding)
    else:
        pool = None
    settings = layered_settings(inherited, options.settings_file, options.settings)
    ideas = merged([*base, *lists]) or [Idea(word) for word in (pool_words(pool.rows) if pool else ())]
    with reading(path) as connection:
        language = store_language(connection)
        if not ideas and settings.gloss_language not in (None, language.code):
            raise LexstoreError(f"{option('gloss_language')} needs a list of your own. Give it in {option('ideas')}.")
        ideas = ideas or default_ideas(connection, settings.without)
    latest = saved.find(name)
    # A sheet that is updated where it is gets new stamps, so one that later has the old stamps is another copy.
    is_alone = len(lists) == 1 and not (options.pin or options.ban or options.new_form or _updates_its_sheet(options))
    ideas_from = MIXED if base or (export and not is_alone) else SHEET if export else LISTS
    if latest and not (options.revise or options.continues or (parent and parent.key == latest.key)):
        # A plain list can take back only what a plain list has said.
        keeps_own = not export and latest.about["settings"].get("ideas_from") != LISTS
        listed, ideas = ideas, with_words_kept(ideas, latest, keeps_own)
        if kept := sum(before != after for before, after in zip(listed, ideas, strict=True)):
            ideas_from = MIXED if keeps_own else ideas_from
            inherited = {key: latest.about["settings"].get(key) for key in SPELLING} | inherited
            settings = layered_settings(inherited, options.settings_file, options.settings)
            afresh = f"To start afresh, give {option('revise', True)} or another {option('name')}."
            note(f"{counted(kept, 'word is', 'words are')} kept from version {latest.key[1]} of {name!r}. {afresh}")

    turn = parent is not None and pool is None and parent.about["settings"]["head"] != settings.head
    ideas, bans = requested_ideas(ideas, options, settings, inherited, renamed, turn, language)
    parent_version = parent.key[1] if parent and parent.key[0] == name else None
    digests = [found.digest for found in lists if found.digest]
    return Request(name, parent_version, ideas, bans, settings, pool, digests, ideas_from)


def _updates_its_sheet(options: SearchOptions) -> bool:
    files = (
        Path(one).expanduser().resolve()
        for one in options.idea_lists
        if isinstance(one, str | PathLike) and not is_query(one)
    )
    return options.output is not None and options.output.resolve() in files


def _starting_point(
    saved: StoredVersions, options: SearchOptions, export: IdeaList | None
) -> tuple[Version | None, list[IdeaList]]:
    """The version that is continued, and those of its ideas that the lists add to."""
    origin = export and export.exported_from
    if options.continues:
        name = options.name or (origin[0] if origin else None)
        parent = load_version(saved.path, name, None if options.continue_from is True else options.continue_from)
        return parent, [IdeaList(parent.ideas())]
    if not export or not origin:
        return None, []
    if not export.version:
        lacks = f"The sheet is from version {origin[1]} of {origin[0]!r}, which this store lacks."
        note(f"{lacks} Give its options again, such as the joiner, the head and any bans.")
        return None, []
    latest = load_version(saved.path, origin[0], None)
    if options.name not in (None, origin[0]):
        return export.version, []
    if not _adds_to(latest, export.version):
        if latest.about["parent_version"] == origin[1] and (undone := export.taken_back(latest)):
            count = counted(len(undone), "edit", "edits")
            note(
                f"This sheet takes back {count} of version {latest.key[1]}: {first_few(undone)}. If it is another copy "
                f"and you want the edits of both, give it again and continue from version {latest.key[1]}."
            )
        return export.version, []
    deleted = set(export.deleted)
    ideas = [idea for idea in latest.ideas() if idea.gloss not in deleted]
    return latest, [IdeaList(ideas)]


def _adds_to(latest: Version, exported: Version) -> bool:
    """Whether the latest version has work that the sheet lacks, and is not just an earlier reading of the sheet."""
    is_rereading = (
        latest.about["settings"].get("ideas_from") == SHEET and latest.about["parent_version"] == exported.key[1]
    )
    shared = {row["idea"] for row in latest.rows} & {row["idea"] for row in exported.rows}
    return latest.key != exported.key and not is_rereading and 2 * len(shared) > len(exported.rows)
