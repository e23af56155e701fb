"""Builds a store from a manifest, or rebuilds what came from one."""

from dataclasses import replace
from itertools import count
from pathlib import Path

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexstore.errors import LexstoreError, SourceError, option
from lexstore.progress import Progress
from lexstore.sources.manifest import Manifest
from lexstore.sources.source import Source
from lexstore.store.connection import upgrade_in_place
from lexstore.store.counts import store_counts
from lexstore.store.freshness import MODEL_INPUTS, digests, edited_tables
from lexstore.store.ingest import clear_vectors, load_embeddings, load_tables
from lexstore.store.ledger import Ledger
from lexstore.store.letter_case import define_case_macros
from lexstore.store.materialise import materialise
from lexstore.store.memo import Memo
from lexstore.store.metadata import FORMAT_VERSION, read_settings, write_settings
from lexstore.store.replace import replacing
from lexstore.store.schema import BASE_TABLES, create_missing_tables, empty_tables, statement
from lexstore.store.shipped_precedents import add_shipped_precedents
from lexstore.store.summary import ACCOUNTS, BuildSummary, summarise
from lexstore.store.unchanged import manifest_digest, recalled_summary, summary_memo

INDEXES = "SELECT sql FROM duckdb_indexes()"


def build_store(manifest: Manifest, path: Path, replace_edits: bool, progress: Progress) -> BuildSummary:
    digest = manifest_digest(manifest)
    if summary := recalled_summary(path, digest):
        return summary
    if path.exists():
        upgrade_in_place(path)
    memo: Memo = {}
    with replacing(path, memo) as draft:
        create_missing_tables(draft, width=1)
        ledger = Ledger(draft, progress)
        earlier = read_settings(draft)
        notes = _set_edits_aside(draft, ledger, replace_edits) if earlier else []
        write_settings(
            draft,
            format_version=FORMAT_VERSION,
            language=manifest.language,
            extra_models=manifest.models.get("extra", earlier.get("extra_models", [])),
            ridge=manifest.models.get("ridge", 0.0),
            intercept=manifest.models.get("intercept", False),
        )
        indexes = draft.execute(INDEXES).fetchall()
        if earlier:
            empty_tables(draft, [table for table in BASE_TABLES if table != "embeddings"], width=1)
        _fill_base_tables(draft, manifest, ledger)
        for (dropped_with_its_table,) in set(indexes) - set(draft.execute(INDEXES).fetchall()):
            draft.execute(dropped_with_its_table)
        ledger.write(manifest.folder)
        built = digests(draft, BASE_TABLES)
        write_settings(draft, built_digests=built)
        materialise(draft, {table: built[table] for table in MODEL_INPUTS}, progress, keep_current=True)
        progress("Saving", None, "")
        counts = store_counts(draft)
        summary = summarise(draft, _accounts(ledger), counts)
        memo |= {"build": built, "counts": counts, **built}
        memo |= summary_memo(digest, replace(summary, sources=_accounts(ledger, all_unchanged=True)))
        return replace(summary, notes=notes + summary.notes)


def _set_edits_aside(draft: Connection, ledger: Ledger, replace_edits: bool) -> list[str]:
    edited = edited_tables(draft)
    if edited and not replace_edits:
        raise LexstoreError(
            f"The rows of {' and '.join(edited)} were edited after the last build, and a rebuild would replace them. "
            "To use the edits, run `lexstore refresh`. To rebuild and keep a copy of them, add "
            f"{option('replace_edits', True)}."
        )
    taken = {name.lower() for (name,) in draft.execute("SHOW TABLES").fetchall()}
    notes = []
    for table in edited:
        copy = next(name for number in count(1) if (name := f"{table}_edited_{number}") not in taken)
        draft.execute(f"CREATE TABLE {copy} AS FROM {table}")
        notes.append(f"Your edited {table} table is kept as {copy}.")
    if "embeddings" in edited:
        ledger.forget("vectors")
    return notes


def _fill_base_tables(draft: Connection, manifest: Manifest, ledger: Ledger) -> None:
    def run(step: str, **parameters: object) -> None:
        draft.execute(statement(f"build/{step}"), parameters or None)

    vectors, has_lexicon = manifest.source("vectors"), manifest.source("lexicon") is not None
    define_case_macros(draft)
    load_tables(draft, manifest, ledger)
    add_shipped_precedents(draft, manifest.language)
    run("written_words")
    if vectors is None:
        clear_vectors(draft)
    elif not has_lexicon:
        load_embeddings(draft, vectors, ledger, keep_all=True, has_lexicon=False)

    ledger.progress("Matching and splitting words", None, "")
    run("entries", has_lexicon=has_lexicon)
    for step in ("respellings", "edges", "definitions", "precedents", "latencies", "norms", "splits"):
        run(step)
    lists = [source for source in manifest.sources if source.kind == "segmentations"]
    lookups = [source for source in lists if source.rule.get("method") == "lookup"]
    for source in lists:
        _require_parts(draft, source)
    run("listed_words", sources=[source.name for source in lists], lookup_sources=[source.name for source in lookups])
    if manifest.splits_characters:
        run("split_by_characters")
    for source in lookups:
        min_length, linking = source.rule.get("min_length", 3), ["", *source.rule.get("linking", [])]
        run("split_by_lookup", source=source.name, min_length=min_length, linking=linking)
    if vectors is not None and has_lexicon:
        run("mentions")
        load_embeddings(draft, vectors, ledger, manifest.keep_all_vectors, has_lexicon=True)
    if lists:
        run("split_by_file")
    run("segmentations")


def _require_parts(draft: Connection, listed: Source) -> None:
    counts = "SELECT count(*), count(left_word) FROM _lexstore.read_segmentations WHERE source = ?"
    ((words, with_parts),) = draft.execute(counts, [listed.name]).fetchall()
    if words and not with_parts and not listed.rule.get("method"):
        advice = 'Name their columns with columns = { left_word = "...", right_word = "..." }'
        raise SourceError(listed, f'no row has a left_word and a right_word. {advice}, or add method = "lookup".')


def _accounts(ledger: Ledger, all_unchanged: bool = False) -> pl.DataFrame:
    rows = []
    for reading in ledger.readings:
        source, tally = reading.source, reading.tally
        why = tally.reasons() + tally.notes
        why += ["unchanged, so not read again"] * (reading.unchanged or all_unchanged)
        rows.append((source.kind, source.name, tally.read, tally.kept, tally.skipped.total(), "; ".join(why)))
    return pl.DataFrame(rows, ACCOUNTS, orient="row")
