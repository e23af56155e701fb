"""The regressions of latency on a model's measures, each beside a baseline without them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from lexstore.analysis.gam.fitted import Gam
from lexstore.analysis.gam.terms import Term, is_constant, without_variables
from lexstore.errors import LexstoreError, note, require_one_of
from lexstore.progress import Progress

SHARED = [("frequency",), ("length",), ("left_family",), ("cosine", "right_family")]
VARIANTS = {
    "proximities": ("left_proximity", "right_proximity"),
    "predicted_norm": ("predicted_norm",),
    "gold_norm": ("gold_norm",),
    "ngram_norm": ("ngram_norm",),
}
"""What can stand beside the shared terms. A variant is one of these, or several joined by +."""
NORMS = [name for name in VARIANTS if name != "proximities"]
ALL_VARIANTS = [*VARIANTS, *(f"proximities+{norm}" for norm in NORMS)]
MODEL_MEASURES = ("cosine", *VARIANTS["proximities"], *NORMS)


def variant_names(variants: Sequence[str]) -> list[str]:
    """Checked, with `all` spelled out."""
    if not variants:
        raise LexstoreError(f"Name at least one variant: {', '.join(VARIANTS)} or all.")
    names = []
    for variant in (name for given in variants for name in (ALL_VARIANTS if given == "all" else [given])):
        parts = dict.fromkeys(part.strip() for part in variant.split("+"))
        for part in parts:
            require_one_of("variant", part, VARIANTS)
        names.append("+".join(parts))
    return list(dict.fromkeys(names))


def variant_terms(variant: str) -> list[Term]:
    groups = [*SHARED, *(VARIANTS[part] for part in variant.split("+"))]
    return [Term("s" if len(group) == 1 else "te", group) for group in groups]


def with_covariates(terms: Sequence[Term], covariates: Sequence[str], items: pl.DataFrame) -> list[Term]:
    """Adds a curve for each covariate that the terms lack, or a factor where it is text."""
    present = {variable for term in terms for variable in term.variables}
    added = [name for name in dict.fromkeys(covariates) if name not in present]
    return [*terms, *(Term("s" if items[name].dtype.is_numeric() else "linear", (name,)) for name in added)]


@dataclass(frozen=True)
class Regressions:
    results: pl.DataFrame
    terms: pl.DataFrame
    effects: pl.DataFrame


def regress(
    items: pl.DataFrame, formulas: Mapping[str, Sequence[Term]], measures: Collection[str], progress: Progress
) -> Regressions:
    """`items` has the same words for each model and fit. The baseline is a formula without the models' `measures`."""
    groups = items.partition_by("fit", "model", as_dict=True)
    constant: set[str] = set()

    def fitted(rows: pl.DataFrame, terms: Sequence[Term], model: str) -> list[pl.DataFrame]:
        flat = {name for term in terms for name in term.variables if is_constant(rows[name])}
        # Words of one length are a usual design, with nothing for the user to mend.
        constant.update(f"{model}'s {name}" if name in measures else name for name in flat - {"length"})
        gam = Gam(rows, without_variables(terms, flat))
        if not gam.converged:
            note(f"The smoothing of {model} did not converge, so its AIC is approximate: {gam.formula}")
        result = {"n": rows.height, "aic": gam.aic, "edf": gam.edf, "r_squared": gam.r_squared, "formula": gam.formula}
        return [pl.DataFrame([result]), gam.importances(), gam.effects()]

    progress("Fitting the latencies", 0, "baseline")
    first_rows, first_terms = next(iter(groups.values())), next(iter(formulas.values()))
    baseline = fitted(first_rows, without_variables(first_terms, measures), "baseline")
    tables: dict[tuple[str, str, str | None], list[pl.DataFrame]] = {}
    for done, ((fit, model), rows) in enumerate(groups.items(), 1):
        tables["baseline", fit, None] = baseline
        progress("Fitting the latencies", done / (len(groups) + 1), model)
        for variant, terms in formulas.items():
            if any(name in measures for term in terms for name in term.variables):
                tables[model, fit, variant] = fitted(rows, terms, model)
    if constant:
        note(f"Left out of the formulas, as they do not vary among these words: {', '.join(sorted(constant))}.")
    results, importances, effects = (
        pl.concat(_labelled(frames[place], key) for key, frames in tables.items()) for place in range(3)
    )
    delta = (results["aic"] - baseline[0]["aic"][0]).alias("delta_aic")
    return Regressions(results.insert_column(results.get_column_index("aic") + 1, delta), importances, effects)


def _labelled(rows: pl.DataFrame, key: Sequence[str | None]) -> pl.DataFrame:
    labels = zip(("model", "fit", "variant"), key, strict=True)
    return rows.select(*(pl.repeat(value, pl.len(), dtype=pl.String).alias(name) for name, value in labels), pl.all())
