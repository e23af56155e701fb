"""The section on saved evaluations."""

from functools import partial

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from lexstore.formatting import filled
from lexstore.report.page.blocks import (
    Block,
    Chart,
    Remark,
    Section,
    Table,
    older_runs,
)
from lexstore.report.page.contents import Contents, EvaluationRun
from lexstore.report.page.figure_style import label, label_rows, ordered_models, style
from lexstore.report.page.runs import evaluation_opening
from lexstore.report.page.wording import PARTS, heading, in_sentence

# An accuracy on fewer words is mostly noise, and would set the scale for all the rest.
MIN_WORDS = 5
MAX_GROUPS = 10


def accuracy_section(contents: Contents) -> Section:
    blocks = [block for evaluation in contents.evaluations for block in _blocks(evaluation, contents)]
    if not blocks and contents.counts["compounds"]:
        blocks.append(Remark("No evaluation is saved. To see how often each model finds a compound:", ["evaluate"]))
    return Section("Accuracy", blocks + older_runs(contents.older_runs["evaluation"], "evaluation_runs"))


def _blocks(evaluation: EvaluationRun, contents: Contents) -> list[Block]:
    run = evaluation.run
    blocks = evaluation_opening(run, [other.run for other in contents.evaluations], contents.data_digest)
    by = run["breakdown"] or "length"
    groups = evaluation.by_length.rename({"length": "subset"}) if by == "length" else evaluation.results
    held_out = groups.filter(pl.col("part") == "test", pl.col("n") >= MIN_WORDS).drop_nulls("subset")
    shown = held_out.sort("n", "subset", descending=True)["subset"].unique(maintain_order=True).head(MAX_GROUPS)
    panels = [partial(_overall, evaluation.splits)]
    caption = "How often a prediction is nearest to its own compound."
    if run["repeats"] > 1:
        caption += " Whiskers: ±1 SD over splits."
    if len(shown) > 1:
        rows = groups.filter(pl.col("subset").is_in(shown.implode()))
        panels += [partial(_by_group, rows.filter(part=part), by, title) for part, title in PARTS.items()]
        if len(shown) < groups["subset"].drop_nulls().n_unique():
            caption += " Small groups are left out."
    blocks.append(Chart(f"accuracy-run-{run['run']}", "Accuracy by model", caption, panels))
    tables = {
        "The numbers": evaluation.results.rename({"subset": by}),
        f"By {in_sentence(heading('length'))}": evaluation.by_length.sort("part", "length", "model"),
        "Differences between models on held-out words, with 95% intervals": evaluation.differences.filter(part="test")
        .drop("part")
        .rename({"subset": by}),
    }
    return blocks + [Table(title, filled(rows.drop("run"))) for title, rows in tables.items() if rows.height]


def _overall(splits: pl.DataFrame, axes: Axes) -> None:
    models = ordered_models(splits["model"])
    means = splits.group_by("model", "part").agg(pl.mean("accuracy"), sd=pl.std("accuracy").fill_null(0))
    for model, part, accuracy, sd in means.sort("model", "part").iter_rows():
        row, colour, held_out = models.index(model), style(model)["color"], part == "test"
        y = row + (-0.04 if held_out else 0.22)
        axes.barh(y, accuracy, 0.2, color=colour if held_out else "white", edgecolor=colour, linewidth=0.8)
        axes.plot([accuracy - sd, accuracy + sd], [y, y], color="black", linewidth=0.8)
        axes.annotate(f"{accuracy:.1%}", (accuracy + sd, y), (3, 0), textcoords="offset points", va="center", size=7)
    label_rows(axes, map(label, models))
    axes.set(title="Held out (filled) and training (open)", xlabel="Accuracy")
    axes.set_xlim(0, 1.2 * max(*(means["accuracy"] + means["sd"]), 0.05))
    _percentages(axes.xaxis, axes.get_xlim()[1])


def _percentages(axis: Axis, up_to: float) -> None:
    ticks = [tick for tick in axis.get_majorticklocs() if tick <= min(up_to, 1)]
    axis.set_ticks(ticks, [f"{100 * tick:g}%" for tick in ticks])


def _by_group(rows: pl.DataFrame, by: str, title: str, axes: Axes) -> None:
    numeric_first = pl.col("subset").cast(str).str.extract(r"^(\d+)").cast(int, strict=False)
    groups = rows.sort(numeric_first, "subset")["subset"].unique(maintain_order=True).to_list()
    models = ordered_models(rows["model"])
    for place, model in enumerate(models):
        own = rows.filter(model=model)
        x = np.array([groups.index(group) for group in own["subset"]]) + 0.7 * ((place + 0.5) / len(models) - 0.5)
        spread = own["sd"].fill_null(0).to_numpy()
        axes.vlines(x, own["accuracy"] - spread, own["accuracy"] + spread, style(model)["color"], linewidth=0.8)
        axes.plot(x, own["accuracy"], linestyle="", label=label(model), clip_on=False, **style(model))
    for between in range(1, len(groups)):
        axes.axvline(between - 0.5, color="#e6e6e6", linewidth=0.5, zorder=0)
    axes.set_xticks(range(len(groups)), [label(group) for group in groups])
    axes.set_xlabel(heading(by))
    axes.set(title=title, ylabel="Accuracy", xlim=(-0.5, len(groups) - 0.5))
    # The legend gets a band of its own above the highest whisker.
    highest = max(*(rows["accuracy"] + rows["sd"].fill_null(0)), 0.05)
    axes.set_ylim(0, 1.35 * highest)
    _percentages(axes.yaxis, 1.15 * highest)
    axes.legend(loc="upper center", ncols=2 + (len(models) > 4), borderaxespad=0, columnspacing=0.5, handletextpad=0)
