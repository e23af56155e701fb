"""Tests whether each model's measures predict lexical decision latencies, or any other measure of words."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import polars as pl

from lexstore.analysis.gam.formula import parse_formula
from lexstore.analysis.gam.terms import Term
from lexstore.analysis.item_columns import ItemColumns
from lexstore.analysis.latency_items import complete_items, require_values, require_variation, with_response
from lexstore.analysis.latency_settings import OWN_FORMULA, LatencySettings
from lexstore.analysis.regressions import MODEL_MEASURES, regress, variant_terms, with_covariates
from lexstore.models.fits import Fits
from lexstore.models.measures import measures
from lexstore.models.selection import Models, select_models
from lexstore.progress import Progress
from lexstore.results import Latency
from lexstore.store.connection import reading
from lexstore.store.freshness import data_digest, require_fresh
from lexstore.store.latency_words import load_latency_words
from lexstore.store.loading import load_fits, stored_measures
from lexstore.store.materialise import stored_models
from lexstore.store.saving import save_run


def latency(path: Path, chosen: Models, settings: LatencySettings, save: bool, progress: Progress) -> Latency:
    settings = settings.checked()
    with reading(path) as connection:
        stored = stored_models(connection)
        selection = select_models(chosen, [name for name in stored if name != "additive"])
        models = list(selection)
        require_fresh(connection)
        sample = load_latency_words(connection, settings)
        columns, formulas = sample.columns, _formulas(settings, sample.columns)
        covariates = [columns.covariate(written) for written in settings.covariates]
        named = [name for terms in formulas.values() for term in terms for name in term.variables] + covariates
        needs_ngram = "ngram_norm" in map(columns.origin, named)
        saved, mark = stored_measures(connection), data_digest(connection)
        fits = load_fits(connection, selection) if {*models, *["ngram"] * needs_ngram} - {*stored} else None

    def measured(model: str, fit: str) -> pl.DataFrame:
        if fits is None or model in stored:
            return saved.filter(model=model, fit=fit).drop("model", "fit")
        progress("Fitting the models", None, model)
        return _fresh_measures(fits, model, fit)

    of_models = {name for name in named if columns.origin(name) in MODEL_MEASURES}
    # A formula without a model's measure is the baseline alone, which is the same under both fits.
    settings = replace(settings, dataset=sample.dataset, models=models, fits=settings.fits[: None if of_models else 1])
    items = _items(sample.words, models, settings.fits, measured, needs_ngram)
    require_values(formulas.get(OWN_FORMULA, []), items, columns.origin)
    items = complete_items(items, [sample.response, *map(columns.origin, named)], sample.attrition)
    items = with_response(columns.with_derived(items), sample.response, settings.transform)
    require_variation(formulas.get(OWN_FORMULA, []), items, of_models)
    formulas = {variant: with_covariates(terms, covariates, items) for variant, terms in formulas.items()}
    fitted = regress(items, formulas, of_models, progress)
    run = None
    if save:
        tables = {"latency_results": fitted.results, "latency_terms": fitted.terms, "latency_effects": fitted.effects}
        record = asdict(settings) | {"n": len(sample.attrition.words), "data_mark": mark}
        record |= {"mean_response": items["response"].mean(), "variables": columns.renamed(named) or None}
        run = save_run(path, "latency_runs", record, tables)
    trials = sample.trials.filter(pl.col("word").is_in(sample.attrition.words.implode()))
    return Latency(
        fitted.results, fitted.terms, fitted.effects, items, run, sample.attrition.table, columns.legend, trials
    )


def _formulas(settings: LatencySettings, columns: ItemColumns) -> dict[str, list[Term]]:
    if settings.formula is None:
        return {variant: variant_terms(variant) for variant in settings.variants}
    return {OWN_FORMULA: columns.terms(parse_formula(settings.formula))}


def _items(
    words: pl.DataFrame,
    models: Sequence[str],
    fits: Sequence[str],
    measured: Callable[[str, str], pl.DataFrame],
    needs_ngram: bool,
) -> pl.DataFrame:
    """One row a word under one model and fit."""
    parts = []
    for fit in fits:
        shared = words
        if needs_ngram:
            shared = words.join(measured("ngram", fit).select("word", ngram_norm="predicted_norm"), "word")
        for model in models:
            rows = shared.join(measured(model, fit), "word").sort("word")
            parts.append(rows.with_columns(model=pl.lit(model), fit=pl.lit(fit)))
    return pl.concat(parts)


def _fresh_measures(fits: Fits, model: str, fit: str) -> pl.DataFrame:
    compounds = fits.compounds
    columns = measures(fits.predictions(model, fit), compounds.pairs.u, compounds.pairs.v, compounds.gold)
    return pl.DataFrame({"word": compounds.table["word"], **columns})
