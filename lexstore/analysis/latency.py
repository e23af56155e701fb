"""The regressions of latency on a model's measures, each beside a baseline without them."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from lexstore.analysis.gam.model import Gam
from lexstore.analysis.gam.terms import Term, is_constant
from lexstore.errors import LexstoreError, note, require_one_of
from lexstore.progress import Progress

TRANSFORMS = {"inverse": -1000 / pl.col("rt"), "log": pl.col("rt").log(), "none": pl.col("rt")}

WORD_VARIABLES = ("frequency", "left_family", "right_family")
BASELINE = [[variable] for variable in WORD_VARIABLES]
SHARED = [["frequency"], ["left_family"], ["cosine", "right_family"]]
VARIANTS = {
    "proximities": ["left_proximity", "right_proximity"],
    "predicted_norm": ["predicted_norm"],
    "gold_norm": ["gold_norm"],
    "ngram_norm": ["ngram_norm"],
}
"""What can stand beside the shared terms. A variant is one of these, or several joined by +."""
NORMS = [name for name in VARIANTS if name != "proximities"]
ALL_VARIANTS = [*VARIANTS, *(f"proximities+{norm}" for norm in NORMS)]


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


@dataclass(frozen=True)
class Regressions:
    results: pl.DataFrame
    terms: pl.DataFrame
    effects: pl.DataFrame


def regress(items: pl.DataFrame, variants: Sequence[str], covariates: Sequence[str], progress: Progress) -> Regressions:
    """`items` has a row for each model, fit and word, and the same words for each model and fit."""
    extra = [[covariate] for covariate in covariates]
    groups = items.partition_by("fit", "model", as_dict=True)
    formulas = {variant: SHARED + [VARIANTS[part] for part in variant.split("+")] + extra for variant in variants}
    if items["word"].n_unique() > 1 and is_constant(items["response"]):
        raise LexstoreError(f"The latencies do not vary among these {items['word'].n_unique():,} words.")
    constant: set[str] = set()

    def fitted(rows: pl.DataFrame, wanted: list[list[str]], model: str) -> list[pl.DataFrame]:
        columns = {name: rows[name] for group in wanted for name in group}
        of_model = {name: "" if name in (*covariates, *WORD_VARIABLES) else f"{model}'s " for name in columns}
        constant.update(of_model[name] + name for name, values in columns.items() if is_constant(values))
        flat = [name for name, values in columns.items() if is_constant(values)]
        terms = [Term("s" if len(group) == 1 else "te", tuple(group)) for group in wanted]
        gam = Gam(rows, [kept for term in terms for kept in term.without(flat)])
        if not gam.converged:
            note(f"The smoothing of {model} did not converge, so its AIC is approximate: {gam.formula}")
        result = {"n": rows.height, "aic": gam.aic, "edf": gam.edf, "r_squared": gam.r_squared, "formula": gam.formula}
        return [pl.DataFrame([result]), gam.importances(), gam.effects()]

    baseline = fitted(next(iter(groups.values())), BASELINE + extra, "baseline")
    tables: dict[tuple[str, str, str | None], list[pl.DataFrame]] = {}
    for done, ((fit, model), rows) in enumerate(groups.items()):
        tables["baseline", fit, None] = baseline
        progress("Fitting the latencies", done / len(groups), model)
        for variant, wanted in formulas.items():
            tables[model, fit, variant] = fitted(rows, wanted, model)
    if constant:
        note(f"Left out of the formulas, as they do not vary among these words: {', '.join(sorted(constant))}.")
    results, terms, effects = (
        pl.concat(_labelled(frames[place], key) for key, frames in tables.items()) for place in range(3)
    )
    delta = (results["aic"] - baseline[0]["aic"][0]).alias("delta_aic")
    return Regressions(results.insert_column(results.get_column_index("aic") + 1, delta), terms, effects)


def _labelled(rows: pl.DataFrame, key: Sequence[str | None]) -> pl.DataFrame:
    labels = zip(("model", "fit", "variant"), key, strict=True)
    return rows.select(*(pl.repeat(value, pl.len(), dtype=pl.String).alias(name) for name, value in labels), pl.all())
