"""Tests whether each model's measures predict lexical decision latencies."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import polars as pl

from lexstore.analysis.covariates import with_covariates
from lexstore.analysis.latency import NORMS, TRANSFORMS, VARIANTS, regress, variant_names
from lexstore.errors import LexstoreError, note, option, require_one_of
from lexstore.models.fits import FITS, Fits
from lexstore.models.measures import measures
from lexstore.models.registry import model_names
from lexstore.progress import Progress
from lexstore.results import Latency
from lexstore.store.connection import Connection, reading, wrap_duckdb_errors
from lexstore.store.freshness import data_digest, require_fresh
from lexstore.store.loading import load_fits
from lexstore.store.materialise import stored_models
from lexstore.store.saving import save_run
from lexstore.store.schema import statement

RESERVED = ("model", "fit", "cosine", *NORMS, *VARIANTS["proximities"])


@dataclass(frozen=True)
class LatencySettings:
    """The columns of `latency_runs` that the user chooses."""

    dataset: str | None
    models: Sequence[str] | None
    fits: Sequence[str]
    variants: Sequence[str]
    covariates: Sequence[str]
    condition: str | None
    max_error_rate: float
    transform: str

    def checked(self) -> "LatencySettings":
        require_one_of("transform", self.transform, TRANSFORMS)
        for fit in self.fits:
            require_one_of("fit", fit, FITS)
        if not 0 <= self.max_error_rate <= 1:
            raise LexstoreError(f"The error-rate limit is a share from 0 to 1, not {self.max_error_rate:g}.")
        variants, covariates = (
            [names] if isinstance(names, str) else names for names in (self.variants, self.covariates)
        )
        return replace(self, variants=variant_names(variants), covariates=list(covariates))


def latency(path: Path, settings: LatencySettings, save: bool, progress: Progress) -> Latency:
    settings = settings.checked()
    needs_ngram = any("ngram_norm" in variant for variant in settings.variants)
    with reading(path) as connection:
        dataset, stored = _dataset(connection, settings.dataset), stored_models(connection)
        models = model_names(settings.models, [name for name in stored if name != "additive"])
        require_fresh(connection)
        words, covariates = _words(connection, settings, dataset)
        saved, mark = connection.table("measures").pl(), data_digest(connection)
        fits = load_fits(connection) if {*models, *["ngram"] * needs_ngram} - {*stored} else None
    settings = replace(settings, dataset=dataset, models=models)

    def measured(model: str, fit: str) -> pl.DataFrame:
        if fits is None or model in stored:
            return saved.filter(model=model, fit=fit).drop("model", "fit")
        progress("Fitting the models", None, model)
        return _fresh_measures(fits, model, fit)

    parts = []
    for fit in settings.fits:
        shared = words
        if needs_ngram:
            shared = words.join(measured("ngram", fit).select("word", ngram_norm="predicted_norm"), "word")
        for model in models:
            rows = shared.join(measured(model, fit), "word").sort("word")
            parts.append(rows.select(pl.lit(model).alias("model"), pl.lit(fit).alias("fit"), pl.all()))
    items = pl.concat(parts)
    fitted = regress(items, settings.variants, covariates, progress)
    run = None
    if save:
        tables = {"latency_results": fitted.results, "latency_terms": fitted.terms, "latency_effects": fitted.effects}
        run = save_run(path, "latency_runs", asdict(settings) | {"n": words.height, "data_mark": mark}, tables)
    return Latency(fitted.results, fitted.terms, fitted.effects, items, run)


def _dataset(connection: Connection, named: str | None) -> str:
    datasets = connection.table("latencies").select("dataset").distinct().pl().to_series().sort()
    if not len(datasets):
        raise LexstoreError("The store has no latencies. Add a [[latencies]] section to the manifest and build again.")
    if named is None and len(datasets) > 1:
        raise LexstoreError(
            f"The store has several sets of latencies. Choose with {option('dataset')}: {', '.join(datasets)}."
        )
    require_one_of("data set", named or datasets[0], datasets)
    return named or datasets[0]


def _words(connection: Connection, settings: LatencySettings, dataset: str) -> tuple[pl.DataFrame, list[str]]:
    """The words of the regression with all that does not depend on a model, and the covariates' columns."""
    with wrap_duckdb_errors(f"The condition {settings.condition!r} failed" if settings.condition else ""):
        picked = connection.sql(statement("queries/latency_items")).filter(settings.condition or "true").pl()
    picked = picked.filter(dataset=dataset)
    if not picked.height:
        condition = f" and meets the condition {settings.condition!r}" if settings.condition else ""
        raise LexstoreError(f"No compound has a latency in {dataset}{condition}.")
    if picked["word"].is_duplicated().any():
        raise LexstoreError(
            f"A word of {dataset} has more than one row in latencies, entries or segmentations. Keep one."
        )
    # A rate that was a percentage may be a hair above the limit that it equals.
    accurate = picked.filter(pl.col("error_rate").fill_null(0) <= settings.max_error_rate + 1e-12)
    has_frequencies = accurate["frequency"].is_not_null().any()
    words = accurate.select(
        "word",
        "rt",
        "error_rate",
        response=TRANSFORMS[settings.transform],
        frequency=pl.col("frequency").log1p() if has_frequencies else 0.0,
        left_family=pl.col("left_family_size").log1p(),
        right_family=pl.col("right_family_size").log1p(),
    )
    words, covariates = with_covariates(words, connection.table("norms").pl(), settings.covariates, dataset, RESERVED)
    for column in ("response", "frequency", *covariates):
        complete = words.filter(pl.col(column).is_finite())
        if complete.height < words.height:
            note(f"Words left out of every regression for want of {column}: {words.height - complete.height:,}.")
        words = complete
    return words, covariates


def _fresh_measures(fits: Fits, model: str, fit: str) -> pl.DataFrame:
    compounds = fits.compounds
    columns = measures(fits.predictions(model, fit), compounds.pairs, compounds.gold)
    return pl.DataFrame({"word": compounds.table["word"], **columns})
