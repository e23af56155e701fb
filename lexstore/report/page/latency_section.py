"""The section on saved latency runs."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.lib.stride_tricks import sliding_window_view

from lexstore.arrays import Floats
from lexstore.formatting import filled
from lexstore.report.page.blocks import (
    Block,
    Chart,
    Heading,
    Panel,
    Remark,
    Section,
    Table,
    older_runs,
    outdated,
    plural,
    timestamp,
)
from lexstore.report.page.contents import Contents, LatencyRun
from lexstore.report.page.figure_style import GREY, label, label_rows, ordered_models, style

FITS = {"leave_one_out": "Leave one out", "in_sample": "In sample"}
RESPONSES = {"inverse": "−1000 / RT", "log": "ln RT", "none": "RT (ms)"}
TRANSFORMS = {"inverse": "−1000 / {}", "log": "ln {}", "none": "{}"}
VARIABLES = {
    "frequency": "ln(1 + frequency)",
    "length": "Length in characters",
    "left_family": "ln(1 + left family size)",
    "right_family": "ln(1 + right family size)",
    "cosine": "Cosine of prediction and gold",
    "left_proximity": "Left proximity",
    "right_proximity": "Right proximity",
}


def latency_section(contents: Contents) -> Section:
    blocks = [block for run in contents.latency_runs for block in _blocks(run, contents.data_digest)]
    if not blocks and contents.counts["compounds"]:
        advice = "" if contents.counts["latencies"] else " Name latencies in the manifest, and build again."
        blocks.append(Remark(f"No latency run is saved.{advice} To see which model predicts reading times:", "latency"))
    return Section("Latencies", blocks + older_runs(contents.older_runs["latency"], "latency_runs"))


def _blocks(saved: LatencyRun, data_digest: int) -> list[Block]:
    run = saved.run
    fits, variants = [fit for fit in FITS if fit in run["fits"]], run["variants"]
    is_rt = run["response"] in ("rt", None)
    response = RESPONSES[run["transform"]] if is_rt else TRANSFORMS[run["transform"]].format(label(run["response"]))
    facts = [f"Run {run['run']}", timestamp(run), plural(run["n"], "word")]
    facts += [f"where {run['condition']}"] if run["condition"] else []
    facts += [run["formula"]] if run["formula"] else []
    models = saved.results.filter(pl.col("model") != "baseline")
    aics = [
        partial(_aics, models.filter(fit=fit, variant=variant), models["delta_aic"], f"{FITS[fit]}: {variant}")
        for variant in variants
        for fit in fits
    ]
    caption = (
        "Bars to the left fit better than the same formula without the model. In sample, a word helps predict itself."
    )
    blocks: list[Block] = [
        Heading(run["dataset"] if is_rt else response, " · ".join(facts)),
        *outdated(run["data_mark"], data_digest, "latency"),
        *([Chart(f"aic-run-{run['run']}", "AIC against the baseline", caption, aics)] if models.height else []),
        Table("The numbers", filled(saved.results.drop("run"))),
        Table("Importance: how much the AIC rises without a term", filled(saved.terms.drop("run"))),
    ]
    effects = saved.effects.filter(pl.col("variant").fill_null(variants[0]) == variants[0], fit=fits[0])
    return blocks + _effect_charts(effects, run["run"], response, f"{FITS[fits[0]]}, {variants[0]}.")


def _aics(results: pl.DataFrame, all_deltas: pl.Series, title: str, axes: Axes) -> None:
    deltas = dict(results.select("model", "delta_aic").iter_rows())
    models = ordered_models(deltas)
    colours = [style(model)["color"] for model in models]
    bars = axes.barh(range(len(models)), [deltas[model] for model in models], 0.3, color=colours)
    axes.bar_label(bars, [f"{deltas[model]:+.1f}".replace("-", "−") for model in models], padding=3, fontsize=7.5)
    axes.axvline(0, color=GREY, linewidth=0.7)
    label_rows(axes, map(label, models))
    low, high = min(*all_deltas, 0), max(*all_deltas, 0)
    room = 0.25 * (high - low) or 1
    axes.set(title=title, xlabel="AIC minus the baseline's", xlim=(low - room, high + room * (1 if high else 0.1)))


def _effect_charts(effects: pl.DataFrame, run: int, response: str, which: str) -> list[Block]:
    curves, surfaces = effects.filter(pl.col("y").is_null()), effects.filter(pl.col("y").is_not_null())
    charts: list[Block] = []
    if curves.height:
        panels: list[Panel] = [partial(_curves, rows, response) for rows in curves.partition_by("term")]
        caption = f"{which} Bands are 95% intervals."
        charts.append(Chart(f"effects-run-{run}", "Partial effects", caption, panels))
    for number, term in enumerate(surfaces.partition_by("term"), 1):
        grids = {
            model: _masked_surface(term.filter(model=model).sort("x", "y")) for model in ordered_models(term["model"])
        }
        limit = max(float(np.quantile(np.abs(grid[2].compressed()), 0.98)) for grid in grids.values()) or 1
        levels = MaxNLocator(10, symmetric=True).tick_values(-limit, limit)
        names = [_variable(term[column][0]) for column in ("x_name", "y_name")]
        panels = [partial(_surface, grid, levels, names, model, response) for model, grid in grids.items()]
        caption = f"{which} Blue is lower and red higher. Blank: no words nearby."
        charts.append(Chart(f"interaction-{number}-run-{run}", f"Partial effect of {term['term'][0]}", caption, panels))
    return charts


def _variable(name: str) -> str:
    return VARIABLES.get(name) or label(name)


def _curves(effects: pl.DataFrame, response: str, axes: Axes) -> None:
    axes.axhline(0, color=GREY, linewidth=0.5)
    for model in ordered_models(effects["model"]):
        x, effect, se = effects.filter(model=model).sort("x").select("x", "effect", "se").to_numpy().T
        axes.fill_between(x, effect - 1.96 * se, effect + 1.96 * se, color=style(model)["color"], alpha=0.12, lw=0)
        axes.plot(x, effect, label=label(model), markevery=0.25, markersize=3, **style(model))
    axes.set(xlabel=_variable(effects["x_name"][0]), ylabel=f"Effect on {response}")
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.legend()


Grid = tuple[Floats, Floats, np.ma.MaskedArray]


def _masked_surface(points: pl.DataFrame) -> Grid:
    """A surface, masked where no word is within one step of the grid."""
    side = points["x"].n_unique()
    x, y, effect, words = (points[name].to_numpy().reshape(side, -1) for name in ("x", "y", "effect", "words"))
    near = sliding_window_view(np.pad(words, 1), (3, 3)).any(axis=(2, 3))
    return x, y, np.ma.MaskedArray(effect, ~near)


def _surface(grid: Grid, levels: Sequence[float], names: list[str], model: str, response: str, axes: Axes) -> None:
    bands = axes.contourf(*grid, levels, cmap="RdBu_r", extend="both")
    axes.figure.colorbar(bands, ax=axes, pad=0.03, fraction=0.15, aspect=25, ticks=MaxNLocator(4, symmetric=True))
    axes.set(title=f"{label(model)}: effect on {response}", xlabel=names[0], ylabel=names[1])
    axes.locator_params(nbins=5)
