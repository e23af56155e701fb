"""Builds a store from a manifest, or rebuilds what came from one."""

from itertools import count
from pathlib import Path

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexstore.errors import LexstoreError, SourceError, first_few, option
from lexstore.progress import Progress
from lexstore.sources.manifest import Manifest
from lexstore.store.counts import store_counts
from lexstore.store.freshness import MODEL_INPUTS, digests, edited_tables
from lexstore.store.ingest import clear_vectors, load_embeddings, load_tables
from lexstore.store.ledger import Ledger
from lexstore.store.letter_case import define_case_macros
from lexstore.store.materialise import materialise
from lexstore.store.memo import Memo
from lexstore.store.metadata import FORMAT_VERSION, read_settings, write_settings
from lexstore.store.migrate import migrate_draft
from lexstore.store.replace import replacing
from lexstore.store.schema import BASE_TABLES, create_missing_tables, empty_tables, statement
from lexstore.store.shipped_precedents import add_shipped_precedents
from lexstore.store.summary import BuildSummary

INDEXES = "SELECT sql FROM duckdb_indexes()"


def build_store(manifest: Manifest, path: Path, replace_edits: bool, progress: Progress) -> BuildSummary:
    memo: Memo = {}
    with replacing(path, memo) as draft:
        if path.exists():
            migrate_draft(draft, path.resolve().parent)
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
        memo |= {"build": built, "counts": counts, **built}
        return BuildSummary(_accounts(ledger), counts, notes + _notes(draft))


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
    for step in ("respellings", "edges", "definitions", "precedents", "latencies", "norms", "listed_words"):
        run(step)
    rule = manifest.segmentation
    run("split_by_file", for_lookup=rule.get("method") == "lookup")
    if rule.get("method") == "characters":
        run("split_by_characters")
    elif rule.get("method") == "lookup":
        run("split_by_lookup", min_length=rule.get("min_length", 3), linking=["", *rule.get("linking", [])])
    elif listed := manifest.source("segmentations"):
        _require_parts(draft, listed)
    run("segmentations")

    if vectors is not None and has_lexicon:
        run("mentions")
        load_embeddings(draft, vectors, ledger, manifest.keep_all_vectors, has_lexicon=True)
        run("exact_parts")


def _require_parts(draft: Connection, listed: object) -> None:
    ((words, with_parts),) = draft.table("splits").aggregate("count(*), count(left_word)").fetchall()
    if words and not with_parts:
        advice = 'Name their columns with columns = { left_word = "...", right_word = "..." }'
        raise SourceError(listed, f'no row has a left_word and a right_word. {advice}, or add method = "lookup".')


def _accounts(ledger: Ledger) -> pl.DataFrame:
    rows = []
    for reading in ledger.readings:
        source, tally = reading.source, reading.tally
        why = [f"{rows:,}: {reason}" for reason, rows in tally.skipped.most_common()] + tally.notes
        why += ["unchanged, so not read again"] * reading.unchanged
        rows.append((source.kind, source.name, tally.read, tally.kept, tally.skipped.total(), "; ".join(why)))
    schema = {"kind": str, "name": str, "read": int, "kept": int, "skipped": int, "why": str}
    return pl.DataFrame(rows, schema, orient="row")


def _notes(draft: Connection) -> list[str]:
    notes = []
    if matches := draft.execute(statement("build/case_matches")).fetchall():
        examples = first_few((f"{written} as {word}" for written, word in matches), 3)
        notes.append(f"Words that matched only when case was ignored: {len(matches):,} ({examples}).")
    for reason, words in draft.table("excluded").aggregate("reason, count(*) AS n").order("n DESC").fetchall():
        notes.append(f"Not in compounds, {words:,}: {reason}.")
    if sample := draft.execute(statement("build/lookup_sample")).fetchall():
        splits = "".join(f"\n  {word} = {left} + {right}" for word, left, right in sample)
        notes.append(f"A random sample of the splits found by lookup:{splits}")
    return notes
