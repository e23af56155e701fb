"""The sections on what the store holds: its sources, its coverage and its families."""

from functools import partial

import polars as pl
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from lexstore.formatting import filled
from lexstore.report.page.blocks import Block, Chart, Counts, Remark, Section, Table
from lexstore.report.page.contents import Contents
from lexstore.report.page.figure_style import ACCENT, GREY, label, label_rows
from lexstore.report.page.shifts import shifts_chart

LARGEST = 6
COUNTED = {
    "entries": "words in the lexicon",
    "embeddings": "vectors",
    "compounds": "compounds with vectors",
    "edges": "links between words",
    "definitions": "definitions",
    "precedents": "precedents",
    "latencies": "latencies",
    "norms": "ratings and other norms",
}


def coverage_section(contents: Contents) -> Section:
    counts = {name: contents.counts[key] for key, name in COUNTED.items() if contents.counts.get(key)}
    blocks: list[Block] = [Counts(counts) if contents.counts["entries"] else Remark("The store has no words.")]
    if contents.coverage.height:
        caption = "Of the words that could be compounds, the models see only those in the first bar."
        blocks.append(Chart("coverage", "Words kept and lost", caption, [partial(_coverage, contents.coverage)]))
    if not contents.counts["embeddings"]:
        blocks.append(
            Remark("The models need vectors. Name some in the manifest, and build again.", ["build", "MANIFEST"])
        )
    elif not contents.counts["compounds"]:
        advice = "The models need compounds that have vectors. Name segmentations in the manifest, and build again."
        blocks.append(Remark(advice, ["build", "MANIFEST"]))
    if contents.sources.height:
        blocks.append(Table("Sources", contents.sources.select("kind", "name", "rows_read", "rows_kept"), folded=False))
    terms = contents.sources.select("name", "licence", "citation")
    if (credited := terms.filter(pl.coalesce("licence", "citation").is_not_null())).height:
        blocks.append(Table("Licences and citations", filled(credited)))
    return Section("Coverage", blocks)


def _coverage(coverage: pl.DataFrame, axes: Axes) -> None:
    words = coverage["words"]
    colours = [ACCENT if reason is None else GREY for reason in coverage["reason"]]
    bars = axes.barh(range(len(words)), words, 0.32, color=colours)
    axes.bar_label(bars, [f"{count:,} ({count / words.sum():.1%})" for count in words], padding=3, fontsize=7.5)
    label_rows(axes, coverage["reason"].fill_null(COUNTED["compounds"]))
    axes.set(xlabel="Words", xlim=(0, 1.5 * max(words)))
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:,.0f}")


def families_section(contents: Contents) -> Section:
    families = contents.families
    if families.is_empty():
        return Section("Families", [])
    caption = "A family is the compounds with one constituent in one position. Small ones give analogy little to go on."
    sizes = Chart("family-sizes", "Family sizes", caption, [partial(_sizes, families), partial(_largest, families)])
    diagnostics = contents.family_diagnostics.filter(among="all").drop("among").sort("length")
    return Section(
        "Families",
        [sizes, Table("Family sizes by length in characters", diagnostics), shifts_chart(contents.shown_families)],
    )


def _sizes(families: pl.DataFrame, axes: Axes) -> None:
    for position, colour, marker in (("left", ACCENT, "o"), ("right", GREY, "s")):
        counts = families.filter(position=position)["size"].value_counts().sort("size")
        at_least = counts["count"].cum_sum(reverse=True)
        axes.step(counts["size"], at_least, color=colour, linewidth=0.8, marker=marker, markersize=2, label=position)
    axes.set(xscale="log", yscale="log", title="All families")
    axes.set(xlabel="Family size", ylabel="Families of at least this size")
    for axis, most in ((axes.xaxis, max(families["size"])), (axes.yaxis, families.height)):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if most < 1000 else (1,)))
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter("{x:g}")
    axes.legend(title="Position", loc="upper right")


def _largest(families: pl.DataFrame, axes: Axes) -> None:
    largest = families.head(LARGEST)
    axes.bar_label(axes.barh(range(largest.height), largest["size"], 0.32, color=ACCENT), padding=3, fontsize=7.5)
    label_rows(axes, (f"{label(word)} on the {position}" for word, position, _ in largest.iter_rows()))
    axes.set(title="The largest", xlabel="Family size", xlim=(0, 1.12 * largest["size"][0]))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
