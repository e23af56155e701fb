"""Runs a vocabulary search and saves its result as a new version."""

import re
from dataclasses import replace
from pathlib import Path

import polars as pl

from lexstore.errors import note
from lexstore.progress import Progress
from lexstore.results import SearchResult
from lexstore.scoring.pool import CandidatePool, candidate_pool
from lexstore.sources.files import require_file
from lexstore.store.connection import reading
from lexstore.store.given_tables import is_query
from lexstore.store.idea_data import read_idea_data, read_usage
from lexstore.store.pending_results import ResultTables, now
from lexstore.store.saved_versions import has_candidates
from lexstore.store.saving import prepare_to_save, save
from lexstore.store.search_request import read_request
from lexstore.vocabulary.choosing import choose
from lexstore.vocabulary.constraints import WORDS
from lexstore.vocabulary.gloss_language import note_if_mostly_unknown
from lexstore.vocabulary.new_forms import IdeaUsage, with_generated_forms
from lexstore.vocabulary.own_pool import usable
from lexstore.vocabulary.remarks import note_remarks, remarks_on
from lexstore.vocabulary.request import Request, SearchOptions
from lexstore.vocabulary.version_tables import version_row, vocabulary_rows

STAGE = "Searching"
PUBLIC_COLUMNS = (*WORDS, "quality", "form", "pos", "status", "remark", "parts", "roots", "precedents")


def search(path: Path, options: SearchOptions, starter: str | None, progress: Progress) -> SearchResult:
    if starter and not path.exists():
        _build_starter(path, options, starter, progress)
    prepare_to_save(path, continues=options.continues)
    request = read_request(path, options)
    # Once the search is done only `save` may need the store, since it alone can wait beside it.
    keeps_candidates = _filters_its_own_candidates(path, request)
    candidates = _candidates(path, request, progress)
    usage = _usage(path, request) if request.settings.phonology else None
    progress(STAGE, 0, "compiling, the first time only")
    choice = choose(request, candidates.rows, lambda done, best: progress(STAGE, done, f"best {best:.4f}"))
    if usage:
        progress("Making the forms", None, "")
        choice = replace(choice, ideas=with_generated_forms(choice.ideas, request.settings, usage))
    remarks = remarks_on(request, choice, candidates.unknown)
    rows = vocabulary_rows(request, choice, remarks)
    progress("Saving", None, "")
    tables = {"vocabulary_versions": version_row(request, choice, now()), "vocabularies": rows}
    if not keeps_candidates:
        tables["candidates"] = candidates.rows
    if request.own_pool and request.own_pool.is_unsaved:
        tables["pools"] = request.own_pool.rows.with_columns(pool=pl.lit(request.own_pool.origin))
    named = {table: frame.with_columns(name=pl.lit(request.name)) for table, frame in tables.items()}
    version = save(path, ResultTables(named, "version", request.name))
    note_remarks(request, not candidates.rows.is_empty(), choice, remarks)
    outcome = choice.outcome
    return SearchResult(request.name, version, outcome.score, outcome.interrupted, rows.select(PUBLIC_COLUMNS))


def _build_starter(path: Path, options: SearchOptions, starter: str, progress: Progress) -> None:
    for given in options.idea_lists:
        if isinstance(given, str) and not is_query(given):
            require_file(Path(given).expanduser())  # A mistyped name should not cost a build.
    from lexstore.verbs.build import build

    note(f"There is no store at {path}, so the {starter.title()} starter is being built there.")
    build(path, None, starter, {}, False, progress)


def _candidates(path: Path, request: Request, progress: Progress) -> CandidatePool:
    ideas = [idea for idea in request.ideas if idea.is_glossed]
    if request.own_pool is not None:
        return CandidatePool(usable(request.own_pool.rows, [idea.gloss for idea in ideas]), [])
    progress("Reading what is known of the ideas", None, "")
    with reading(path) as connection:
        idea_data = read_idea_data(connection, ideas, request.settings)
    progress("Scoring the candidates", None, "")
    pool = candidate_pool(idea_data, request.settings)
    note_if_mostly_unknown(request.ideas, pool.unknown, request.settings.gloss_language, idea_data.lexicon.language)
    return pool


def _usage(path: Path, request: Request) -> IdeaUsage:
    with reading(path) as connection:
        return read_usage(connection, request.ideas)


def _filters_its_own_candidates(path: Path, request: Request) -> bool:
    """Then they must stay as they are, or a looser filter could not bring back what this one drops."""
    origin = request.own_pool.origin if request.own_pool else ""
    reads_them = is_query(origin) and re.search(r"\bcandidates\b", origin, re.IGNORECASE)
    return bool(reads_them) and has_candidates(path, request.name)
