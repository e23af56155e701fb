"""The section on the latest version of one vocabulary."""

import re
from functools import partial
from zlib import crc32

import polars as pl
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lexstore.flaws import flaws_in_words
from lexstore.formatting import filled
from lexstore.report.page.blocks import Block, Chart, Counts, Detail, Heading, Listing, Remark, Section
from lexstore.report.page.contents import Row, Vocabulary
from lexstore.report.page.figure_style import ACCENT
from lexstore.report.page.wording import timestamp
from lexstore.vocabulary.changes import readable_changes
from lexstore.vocabulary.idea import PINNED

MAX_STEM_LENGTH = 40


def vocabulary_section(vocabulary: Vocabulary, number: int, alone: bool) -> Section:
    """`alone` says that the page has no other vocabulary."""
    latest, rows = vocabulary.versions.row(-1, named=True), vocabulary.rows.drop_nulls("idea")
    # Links to the only vocabulary stay short, and those to any other outlast a change in their order.
    suffix = "" if alone else f"-{crc32(latest['name'].encode()):08x}"
    compounds = rows["parts"].count()
    caption = (
        "Compounds first, from the easiest to guess, and then the roots. Open a compound for its reasons and its "
        "other pairs, or follow a part to its family."
    )
    details = _explanations(rows, vocabulary.pairs)
    blocks: list[Block] = [
        Heading(f"Version {latest['version']}", f"{timestamp(latest)} · score {latest['score']:.4f}"),
        Counts({"ideas": rows.height, "compounds": compounds, "roots": rows.height - compounds}),
        Listing(
            f"dictionary{suffix}", "Dictionary", caption, _entries(rows, vocabulary.pairs), details, prints_whole=True
        ),
    ]
    if compounds:
        caption = "The compounds that each root is in."
        blocks.append(Listing(f"roots{suffix}", "Roots and their families", caption, _families(rows)))
    if vocabulary.changes is not None:
        link = "Changes" if alone else f"Changes: {latest['name']}"
        blocks.append(_changes(vocabulary.changes, latest["parent_version"], f"changes{suffix}", link))
    blocks.append(_score_chart(vocabulary.versions, latest, number))
    return Section(f"Vocabulary: {latest['name']}", blocks)


def _entries(rows: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    own = ["; ".join(f"{key}: {text}" for key, text in (other or {}).items() if text) for other in rows["other"]]
    notes = pl.concat_str(
        pl.when(pl.col("status") == PINNED).then("status"),
        pl.format("means {}", "means"),
        "remark",
        pl.Series(own, dtype=pl.String).replace("", None),
        separator="; ",
        ignore_nulls=True,
    )
    entries = rows.select("idea", "form", "pos", "parts", "quality", notes=notes.replace("", None))
    cited = pairs.filter("chosen").select("idea", "precedents")
    entries = entries.join(cited, "idea", "left", maintain_order="left").select(pl.exclude("notes"), "notes")
    return filled(entries.sort(pl.col("parts").is_null(), -pl.col("quality"), nulls_last=True, maintain_order=True))


def _explanations(rows: pl.DataFrame, pairs: pl.DataFrame) -> list[Detail]:
    pairs = pairs.with_columns(
        pl.col("flaws").replace({names: flaws_in_words(names) for names in pairs["flaws"].drop_nulls().unique()})
    )
    chosen = rows.drop_nulls("parts").select("idea", "status").join(pairs.filter("chosen"), "idea", "left")
    # Only a scorer that weighs all the evidence gives a share, so only then does a gap mean that none was found.
    weighed = pl.col("share").is_not_null()
    reasons = chosen.select(
        "idea",
        precedents=pl.coalesce("precedents", pl.when(weighed).then(pl.lit("no language that lexstore knows of"))),
        examples="examples",
        left_link=pl.coalesce("left_link", pl.when(weighed).then(pl.lit("none found"))),
        right_link=pl.coalesce("right_link", pl.when(weighed).then(pl.lit("none found"))),
        rival="rival",
        flaws="flaws",
    )
    unexplained = pl.when(pl.all_horizontal(pl.exclude("idea").is_null())).then(
        pl.when(chosen["status"] == PINNED)
        .then(pl.lit("You pinned it."))
        .otherwise(pl.lit("The search kept no reasons for it, as with a pool of your own."))
    )
    others = pairs.filter(~pl.col("chosen")).select(
        "idea", pl.concat_list("left_word", "right_word").alias("parts"), "quality", "precedents", "flaws"
    )
    return [
        Detail("Why", filled(reasons.with_columns(note=unexplained)), as_facts=True),
        Detail("Other pairs", filled(others)),
    ]


def _families(rows: pl.DataFrame) -> pl.DataFrame:
    uses = rows.select("idea", root="roots").drop_nulls("root").explode("root").unique()
    families = uses.group_by("root").agg(size=pl.len(), family=pl.col("idea").sort())
    roots = rows.filter(pl.col("parts").is_null()).select(root="idea", form="form")
    listed = roots.join(families, "root", "left", maintain_order="left").with_columns(pl.col("size").fill_null(0))
    return filled(listed.sort("size", descending=True, maintain_order=True))


def _changes(changes: pl.DataFrame, parent: int, name: str, link: str) -> Block:
    if changes.is_empty():
        return Remark(f"No idea has changed since version {parent}.")
    rows = readable_changes(changes, "quality_before", "quality_after")
    kinds = changes["change"].value_counts().sort("count", "change", descending=[True, False])
    caption = " · ".join(f"{kind}: {count:,}" for kind, count in kinds.iter_rows())
    rows = filled(rows.select("idea", "change", "before", "quality_before", "after", "quality_after"))
    return Listing(name, f"Changes since version {parent}", caption, rows, prints_whole=True, navigation=link)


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
