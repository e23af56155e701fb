"""The section on the latest version of one vocabulary."""

import re
from functools import partial

import polars as pl
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lexstore.formatting import filled
from lexstore.report.page.blocks import Block, Chart, Heading, Listing, Remark, Section, plural, timestamp
from lexstore.report.page.contents import Row, Vocabulary
from lexstore.report.page.figure_style import ACCENT
from lexstore.vocabulary.changes import readable_changes

MAX_STEM_LENGTH = 40


def vocabulary_section(vocabulary: Vocabulary, number: int) -> Section:
    latest, rows = vocabulary.versions.row(-1, named=True), vocabulary.rows
    compounds = rows["left_word"].count()
    facts = [plural(rows.height - compounds, "root"), plural(compounds, "compound"), f"score {latest['score']:.4f}"]
    blocks: list[Block] = [
        Heading(f"Version {latest['version']}", " · ".join([timestamp(latest), *facts])),
        Listing("Dictionary", "Every idea. A higher quality means easier to guess.", _entries(rows)),
    ]
    if compounds:
        blocks.append(Listing("Roots and their families", "The compounds that each root is in.", _families(rows)))
    if vocabulary.changes is not None:
        blocks.append(_changes(vocabulary.changes, latest["parent_version"]))
    blocks.append(_score_chart(vocabulary.versions, latest, number))
    return Section(f"Vocabulary: {latest['name']}", blocks)


def _entries(rows: pl.DataFrame) -> pl.DataFrame:
    own = ["; ".join(f"{key}: {text}" for key, text in (other or {}).items() if text) for other in rows["other"]]
    notes = pl.concat_str(
        pl.when(pl.col("status") == "pinned").then("status"),
        pl.format("means {}", "means"),
        "remark",
        pl.Series(own, dtype=pl.String).replace("", None),
        separator="; ",
        ignore_nulls=True,
    )
    parts = pl.when(pl.col("left_word").is_not_null()).then(pl.concat_list("left_word", "right_word"))
    return filled(
        rows.select(
            "idea", "form", "pos", parts=parts, quality=pl.col("quality").round(3), notes=notes.replace("", None)
        )
    )


def _families(rows: pl.DataFrame) -> pl.DataFrame:
    uses = rows.unpivot(["left_word", "right_word"], index="idea", value_name="root").drop_nulls("root")
    families = uses.group_by("root").agg(size=pl.len(), family=pl.col("idea").sort())
    roots = rows.filter(pl.col("left_word").is_null()).select(root="idea", form="form")
    listed = roots.join(families, "root", "left", maintain_order="left").with_columns(pl.col("size").fill_null(0))
    return filled(listed.sort("size", descending=True, maintain_order=True))


def _changes(changes: pl.DataFrame, parent: int) -> Block:
    if changes.is_empty():
        return Remark(f"No idea has changed since version {parent}.")
    kinds = changes["change"].value_counts().sort("count", "change", descending=[True, False])
    caption = " · ".join(f"{kind}: {count:,}" for kind, count in kinds.iter_rows())
    return Listing(f"Changes since version {parent}", caption, readable_changes(changes))


def _score_chart(versions: pl.DataFrame, latest: Row, number: int) -> Chart:
    panels = [partial(_trace, latest)] if latest["trace"] else []
    caption = "Higher is better. If it still climbs, search for longer."
    if versions.height > 1 or not panels:
        panels.append(partial(_by_version, versions))
        caption += " Versions compare only under the same ideas and settings."
    # The number keeps apart names that differ only in case, or in what a file's name cannot have.
    stem = re.sub(r"\W+", "-", latest["name"])[:MAX_STEM_LENGTH].strip("-")
    return Chart(f"score-{number}-{stem}".rstrip("-"), "Score over time", caption, panels)


def _trace(version: Row, axes: Axes) -> None:
    seconds, scores = ([point[name] for point in version["trace"]] for name in ("seconds", "score"))
    axes.step(seconds, scores, where="post", color=ACCENT, marker="o", markevery=[-1])
    axes.set(title=f"The search for version {version['version']}", xlabel="Seconds", ylabel="Best score so far")
    axes.set_xlim(left=0)
    axes.locator_params(nbins=5)


def _by_version(versions: pl.DataFrame, axes: Axes) -> None:
    axes.plot(versions["version"], versions["score"], color=ACCENT, marker="o")
    axes.set(title="Each version", xlabel="Version", ylabel="Score")
    axes.locator_params(nbins=5)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
