"""Reads the words of a latency run, with every column that needs no model."""

from dataclasses import dataclass

import polars as pl

from lexstore.analysis.attrition import Attrition
from lexstore.analysis.item_columns import ItemColumns
from lexstore.analysis.latency_items import FROM_LATENCIES, accurate_words, require_words, word_columns
from lexstore.analysis.latency_settings import ERROR_RATE_LIMIT, LatencySettings
from lexstore.analysis.regressions import MODEL_MEASURES
from lexstore.errors import LexstoreError, note, option, require_one_of
from lexstore.store.connection import Connection, wrap_duckdb_errors
from lexstore.store.conversion_advice import SAMPLE, conversion_advice
from lexstore.store.queries import named_query
from lexstore.store.study_words import among_compounds, possible_compounds


@dataclass(frozen=True)
class LatencyWords:
    dataset: str | None
    words: pl.DataFrame
    columns: ItemColumns
    response: str
    """The response's column."""
    attrition: Attrition
    trials: pl.DataFrame


def load_latency_words(connection: Connection, settings: LatencySettings) -> LatencyWords:
    latencies, name = named_query(connection, "latency_words"), settings.response or "rt"
    limit = 1 if settings.max_error_rate is None else settings.max_error_rate
    dataset = _dataset(latencies["dataset"].unique().sort(), settings.dataset, name in FROM_LATENCIES or limit < 1)
    compounds = named_query(connection, "latency_items", chosen=pl.DataFrame({"dataset": [dataset]}, {"dataset": str}))
    if compounds["word"].is_duplicated().any():
        raise LexstoreError("A word has more than one row in latencies, entries or segmentations. Keep one.")
    words = word_columns(compounds)
    columns = ItemColumns([*words.columns, *MODEL_MEASURES], connection.table("norms").pl(), dataset)
    response = columns.column(name)
    if response in MODEL_MEASURES:
        raise LexstoreError(f"The response cannot be {response}, a model's measure: the AICs would not compare.")
    if dataset is not None and words.height and not words["error_rate"].count():
        _check_without_error_rates(response, limit, dataset)
    if response in FROM_LATENCIES:
        timed = latencies.filter(dataset=dataset)
        attrition = among_compounds(connection, f"words of {dataset}", timed["word"])
        _advise_conversion(connection, "latencies", str(dataset), timed["word"], attrition)
        attrition.keep(timed.filter("has_mean")["word"], "no correct trial within the limits")
    elif response in columns.sources:
        attrition = among_compounds(connection, f"words with {name}", columns.words_with(response))
        _advise_conversion(connection, "norms", columns.sources[response][0], columns.words_with(response), attrition)
    else:
        attrition = possible_compounds(connection)
    if settings.condition:
        with wrap_duckdb_errors(f"The condition {settings.condition!r} failed"):
            chosen = connection.from_arrow(compounds.to_arrow()).filter(settings.condition).select("word").pl()
        attrition.keep(chosen["word"], f"not chosen by {option('where')}")
    attrition.keep(accurate_words(words, limit), f"an error rate above {limit:g}")
    require_words(attrition)
    words = columns.with_norms(words.filter(pl.col("word").is_in(attrition.words.implode())))
    wanted = words.select("word", dataset=pl.lit(dataset, pl.String))
    trials = named_query(connection, "latency_trials", wanted=wanted)
    return LatencyWords(dataset, words, columns, response, attrition, trials)


def _check_without_error_rates(response: str, limit: float, dataset: str) -> None:
    advice = 'Name their column in the manifest, as in columns = { error_rate = "..." }, and build again.'
    if response in ("error_rate", "accuracy"):
        raise LexstoreError(f"The latencies {dataset!r} have no error rates for these compounds. {advice}")
    if limit not in (ERROR_RATE_LIMIT, 1):
        note(f"{option('max_error_rate')} leaves nothing out, as {dataset!r} has no error rates. {advice}")


def _advise_conversion(connection: Connection, kind: str, name: str, words: pl.Series, attrition: Attrition) -> None:
    lost = words.filter(~words.is_in(attrition.words.implode())).sort()
    sample = lost.gather_every(len(lost) // SAMPLE + 1).to_list()
    for advice in conversion_advice(connection, kind, name, len(words), [(len(lost), sample)] if sample else []):
        note(f"{len(lost):,} of {len(words):,} words match no compound. {advice} Then build again.")


def _dataset(datasets: pl.Series, named: str | None, needed: bool) -> str | None:
    """The set of latencies. A response from elsewhere can do without one."""
    if named is None and not needed:
        return datasets[0] if len(datasets) == 1 else None
    if not len(datasets):
        raise LexstoreError("The store has no latencies. Add a [[latencies]] section to the manifest and build again.")
    if named is None and len(datasets) > 1:
        raise LexstoreError(
            f"The store has several sets of latencies. Choose with {option('dataset')}: {', '.join(datasets)}."
        )
    require_one_of("data set", named or datasets[0], datasets)
    return named or datasets[0]
