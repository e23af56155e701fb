"""Draws the partial effects of a latency run."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.lib.stride_tricks import sliding_window_view

from lexstore.arrays import Floats
from lexstore.report.page.blocks import Block, Chart, Panel
from lexstore.report.page.figure_style import GREY, label, ordered_models, style
from lexstore.report.page.scales import Scales

Grid = tuple[Floats, Floats, np.ma.MaskedArray]
MAX_AXIS_LABEL = 44


def effect_charts(effects: pl.DataFrame, scales: Scales, which: str) -> list[Block]:
    curves, surfaces = effects.filter(pl.col("y").is_null()), effects.filter(pl.col("y").is_not_null())
    run, opening = scales.run["run"], f"{which} Changes are from {scales.reference}, with all else equal."
    charts: list[Block] = []
    if curves.height:
        panels: list[Panel] = [partial(_curves, rows, scales) for rows in curves.partition_by("term")]
        caption = f"{opening} Bands are 95% intervals."
        charts.append(Chart(f"effects-run-{run}", "The effect of each measure", caption, panels))
    for number, term in enumerate(surfaces.partition_by("term"), 1):
        grids = {model: _surface_grid(term.filter(model=model), scales) for model in ordered_models(term["model"])}
        limit = max(float(np.quantile(np.abs(grid[2].compressed()), 0.98)) for grid in grids.values()) or 1
        levels = MaxNLocator(10, symmetric=True).tick_values(-limit, limit)
        columns = term.select("x_name", "y_name").row(0)
        panels = [partial(_surface, grid, levels, columns, model, scales) for model, grid in grids.items()]
        colours = "Blue is faster and red slower" if scales.is_time else "Blue is lower and red higher"
        caption = f"{opening} {colours}. It is blank where no words are near."
        charts.append(Chart(f"interaction-{number}-run-{run}", scales.term_name(term["term"][0]), caption, panels))
    return charts


def _label_axes(axes: Axes, columns: Sequence[str], scales: Scales) -> None:
    for axis, column in zip((axes.xaxis, axes.yaxis), columns, strict=False):
        axis.set_label_text(label(scales.name(column), MAX_AXIS_LABEL))
        scales.set_ticks(axis, column)


def _curves(effects: pl.DataFrame, scales: Scales, axes: Axes) -> None:
    for model in ordered_models(effects["model"]):
        x, effect, se = effects.filter(model=model).sort("x").select("x", "effect", "se").to_numpy().T
        low, high = scales.effect(effect - 1.96 * se), scales.effect(effect + 1.96 * se)
        axes.fill_between(x, low, high, color=style(model)["color"], alpha=0.12, lw=0)
        axes.plot(x, scales.effect(effect), label=label(model), markevery=0.25, markersize=3, **style(model))
    _label_axes(axes, [effects["x_name"][0]], scales)
    axes.axhline(0, color=GREY, linewidth=0.5, zorder=0)
    axes.set_ylabel(label(scales.effect_name, MAX_AXIS_LABEL))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.legend()


def _surface_grid(points: pl.DataFrame, scales: Scales) -> Grid:
    """Masked where no word is within one step of the grid."""
    points, side = points.sort("x", "y"), points["x"].n_unique()
    x, y, effect, words = (points[name].to_numpy().reshape(side, -1) for name in ("x", "y", "effect", "words"))
    near = sliding_window_view(np.pad(words, 1), (3, 3)).any(axis=(2, 3))
    return x, y, np.ma.MaskedArray(scales.effect(effect), ~near)


def _surface(
    grid: Grid, levels: Sequence[float], columns: Sequence[str], model: str, scales: Scales, axes: Axes
) -> None:
    bands = axes.contourf(*grid, levels, cmap="RdBu_r", extend="both")
    bar = axes.figure.colorbar(bands, ax=axes, pad=0.03, fraction=0.2, aspect=25, ticks=MaxNLocator(4, symmetric=True))
    bar.set_label(label(scales.effect_name, MAX_AXIS_LABEL), labelpad=2)
    axes.set_title(label(model))
    _label_axes(axes, columns, scales)
