"""The section on the stored fits: the lengths of their predictions, CAOSS's matrix, and agreement with ratings."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.ticker import MaxNLocator

from lexstore.arrays import Floats
from lexstore.report.page.blocks import Block, Chart, Section, Table
from lexstore.report.page.contents import StoredFits
from lexstore.report.page.figure_style import INK, label, ordered_models, style
from lexstore.report.page.wording import heading

BINS = 70
# Few enough shades for the matrix's picture to compress well.
SHADES = 21


def fits_section(fitted: StoredFits | None) -> Section:
    if fitted is None:
        return Section("Models", [])
    blocks: list[Block] = [*_norm_blocks(fitted), *_matrix_blocks(fitted)]
    ratings = fitted.rating_correlations.sort("dataset", "rating", "model", "measure")
    if ratings.height:
        by_measure = ratings.pivot("measure", index=["dataset", "rating", "model", "n"], values="correlation")
        blocks.append(Table("Correlations of the leave-one-out measures with ratings and other norms", by_measure))
    return Section("Models", blocks)


def _norm_blocks(fitted: StoredFits) -> list[Block]:
    norms, diagnostics = fitted.norms, fitted.norm_diagnostics
    if norms.is_empty():
        return []
    correlations = dict(diagnostics.filter(fit="leave_one_out").select("model", "correlation").iter_rows())
    # One scale for all models, which a few wild predictions must not set.
    tops = [1.2 * float(np.quantile(norms[name], 0.998)) or 1 for name in ("gold_norm", "predicted_norm")]
    panels = [
        partial(_norms, norms.filter(model=model), model, correlations[model], tops)
        for model in ordered_models(norms["model"])
    ]
    caption = (
        "A norm is a vector's length. Leave one out; darker is more compounds. Below the dashed line, predictions are "
        "too short."
    )
    return [
        Chart("norms", "The norms of predictions and of compounds", caption, panels),
        Table("Norms under both fits", diagnostics.sort("fit", "model", descending=[True, False])),
    ]


def _norms(norms: pl.DataFrame, model: str, correlation: float | None, tops: list[float], axes: Axes) -> None:
    counts = np.histogram2d(norms["gold_norm"], norms["predicted_norm"], BINS, [(0, top) for top in tops])[0]
    shades = LinearSegmentedColormap.from_list(model, ["white", style(model)["color"]])
    extent = (0, tops[0], 0, tops[1])
    axes.imshow(counts.T, shades, PowerNorm(0.4, 0), origin="lower", extent=extent, aspect="auto")
    axes.axline((0, 0), slope=1, color=INK, linestyle="--", linewidth=0.7)
    axes.set_title(label(model) + ("" if correlation is None else f", r = {correlation:.2f}"))
    axes.set(xlabel=heading("gold_norm"), ylabel=heading("predicted_norm"))


def _matrix_blocks(fitted: StoredFits) -> list[Block]:
    cells = fitted.caoss_matrix.sort("position", "from_dimension", "to_dimension")
    if cells.is_empty():
        return []
    width = cells["to_dimension"][-1]
    halves = cells["weight"].to_numpy().reshape(2, width, width)
    limit = float(np.quantile(np.abs(halves), 1 - 0.5 / width)) or 1
    panels = [partial(_matrix, half, side, limit) for half, side in zip(halves, ("Left", "Right"), strict=True)]
    caption = "The more the diagonals stand out, the nearer CAOSS is to a weighted sum of the constituents."
    lengths = fitted.caoss_diagnostics.sort("length").with_columns(pl.col("length").cast(str).fill_null("all"))
    return [
        Chart("caoss-matrix", "The CAOSS matrix", caption, panels),
        Table("The diagonals' share of the matrix's norm", lengths),
    ]


def _matrix(weights: Floats, side: str, limit: float, axes: Axes) -> None:
    edge = len(weights) + 0.5
    shades = colormaps["RdBu_r"].resampled(SHADES)
    image = axes.imshow(weights, shades, vmin=-limit, vmax=limit, extent=(0.5, edge, edge, 0.5))
    axes.figure.colorbar(image, ax=axes, label="Weight", extend="both", pad=0.04, fraction=0.2, aspect=25)
    axes.set(title=f"{side} constituent", xlabel="Dimension of the prediction", ylabel="Dimension of the constituent")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
