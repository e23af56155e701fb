"""The section on saved latency runs."""

from collections.abc import Sequence
from functools import partial

import polars as pl
from matplotlib.axes import Axes

from lexstore.formatting import filled
from lexstore.report.page.blocks import Block, Chart, Glossary, Remark, Section, Table, older_runs
from lexstore.report.page.contents import Contents, LatencyRun
from lexstore.report.page.effects import effect_charts
from lexstore.report.page.figure_style import GREY, label, label_rows, ordered_models, style
from lexstore.report.page.runs import latency_opening, variant_name
from lexstore.report.page.scales import Scales
from lexstore.report.page.wording import FITS, enumerated, heading, in_sentence, model_glossary

AIC = (
    "AIC scores how well a regression fits, less a penalty for its complexity. Lower is better: a difference of 2 "
    "is slight, and one of 10 is strong."
)
IN_SAMPLE = "In sample, each word has helped to predict itself, which flatters a model."


def latency_section(contents: Contents) -> Section:
    blocks: list[Block] = []
    for saved in contents.latency_runs:
        blocks += latency_opening(saved.run, [other.run for other in contents.latency_runs], contents.data_digest)
        blocks += _blocks(saved)
    if not blocks and contents.counts["compounds"]:
        advice = "" if contents.counts["latencies"] else " Name latencies in the manifest, and build again."
        text = f"No latency run is saved.{advice} To see which model predicts reading times:"
        blocks.append(Remark(text, ["latency"]))
    return Section("Latencies", blocks + older_runs(contents.older_runs["latency"], "latency_runs"))


def _blocks(saved: LatencyRun) -> list[Block]:
    run, scales = saved.run, Scales(saved.run)
    fits, variants = [fit for fit in FITS if fit in run["fits"]], run["variants"]
    blocks = _comparison(saved, scales, fits) + _tables(saved, scales, fits)
    if run["mean_response"] is None:  # The run is of format 1, and its latencies have left the store.
        return blocks
    effects = saved.effects.filter(pl.col("variant").fill_null(variants[0]) == variants[0], fit=fits[0])
    which = FITS[fits[0]] + (f", with {variant_name(variants[0])}." if len(variants) > 1 else ".")
    return blocks + effect_charts(effects, scales, which)


def _comparison(saved: LatencyRun, scales: Scales, fits: Sequence[str]) -> list[Block]:
    models, variants = saved.results.filter(pl.col("model") != "baseline"), saved.run["variants"]
    if models.is_empty():
        return []
    panels = [
        partial(
            _aics,
            models.filter(fit=fit, variant=variant),
            models["delta_aic"],
            f"{FITS[fit]}: {variant_name(variant)}" if len(variants) > 1 else FITS[fit],
        )
        for variant in variants
        for fit in fits
    ]
    known = scales.names(saved.results.filter(model="baseline")["formula"][0])
    baseline = f"which knows only {enumerated(map(in_sentence, known))}" if known else "which knows only the mean"
    caption = f"A bar to the left fits better than the baseline, {baseline}. {AIC}"
    if "in_sample" in fits:
        trusted = "Trust leave one out." if len(fits) > 1 else "Run it with --fit leave_one_out, and trust that."
        caption += f" {IN_SAMPLE} {trusted}"
    return [
        Chart(f"aic-run-{saved.run['run']}", "Which model's measures help most", caption, panels),
        Glossary("What each model is", model_glossary(ordered_models(models["model"])), folded=False),
    ]


def _tables(saved: LatencyRun, scales: Scales, fits: Sequence[str]) -> list[Block]:
    several = len(saved.run["variants"]) > 1
    variant = pl.col("variant").replace({name: variant_name(name) for name in saved.run["variants"]})
    keys = [pl.col("model"), *([variant] if several else [])]
    term_names = {term: scales.term_name(term) for term in saved.terms["term"].unique()}
    # A row without a rise in AIC is a level of a factor, and not a variable.
    names = {name: scales.name(name) for name in saved.terms.drop_nulls("importance")["variable"].drop_nulls()}
    named = [pl.col("term").replace(term_names), pl.col("variable").replace(names)]
    tables: list[Block] = []
    for fit in fits:
        results = saved.results.filter(fit=fit).select(*keys, "delta_aic", "aic", "r_squared", "edf")
        terms = saved.terms.filter(fit=fit).select(*keys, *named, "importance", "edf", "estimate", "se")
        tables.append(Table(f"{FITS[fit]}: the AICs", filled(results)))
        tables.append(Table(f"{FITS[fit]}: how much the AIC rises without a term", filled(terms)))
    formulas = saved.results.group_by("formula", maintain_order=True).agg(pl.col("model").unique(maintain_order=True))
    return [*tables, Glossary("The formulas, for R's mgcv", [(", ".join(of), text) for text, of in formulas.rows()])]


def _aics(results: pl.DataFrame, all_deltas: pl.Series, title: str, axes: Axes) -> None:
    deltas = dict(results.select("model", "delta_aic").iter_rows())
    models = ordered_models(deltas)
    colours = [style(model)["color"] for model in models]
    bars = axes.barh(range(len(models)), [deltas[model] for model in models], 0.3, color=colours)
    axes.bar_label(bars, [f"{deltas[model]:+,.1f}".replace("-", "−") for model in models], padding=3, fontsize=7.5)
    axes.axvline(0, color=GREY, linewidth=0.7)
    label_rows(axes, map(label, models))
    low, high = min(*all_deltas, 0), max(*all_deltas, 0)
    room = 0.25 * (high - low) or 1
    axes.set(title=title, xlabel=heading("delta_aic"), xlim=(low - room, high + room * (1 if high else 0.1)))
