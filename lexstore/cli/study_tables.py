"""The study's results, laid out to be read in 80 columns. CSV, JSON and the store have every column and digit."""

import polars as pl

from lexstore.cli.terminal import TABLE_ROWS, say, show
from lexstore.formatting import attrition_lines, filled

FIT_TITLES = {
    "leave_one_out": "each predicted without itself",
    "in_sample": "in sample: each helped to predict itself",
}


def _fixed(rows: pl.DataFrame, places: int = 3, **own_places: int) -> pl.DataFrame:
    """Numbers with their points in line, and no column that is empty."""
    floats = rows.select(pl.selectors.float()).columns
    rows = rows.with_columns(pl.col(name).cast(pl.Decimal(38, own_places.get(name, places))) for name in floats)
    return filled(rows)


def say_attrition(attrition: pl.DataFrame) -> None:
    if lines := attrition_lines(attrition):
        say("\n".join(["", *lines]))


def show_evaluation(accuracy: pl.DataFrame, differences: pl.DataFrame, by: str | None) -> None:
    keys = [by, "model"] if by else ["model"]
    trained = accuracy.filter(part="train").select(*keys, train="accuracy")
    tested = accuracy.filter(part="test").select(
        *keys, "n", "sd", "top10", "median_rank", test="accuracy", novel="novel_accuracy"
    )
    rows = accuracy.select(*keys, "rivals").unique(maintain_order=True)
    for part in (trained, tested):
        rows = rows.join(part, keys, "left", nulls_equal=True, maintain_order="left")
    rivals = rows["rivals"].unique()
    among = f"among {rivals[0]:,}" if len(rivals) == 1 else "among its rivals"
    shown = *keys, *["rivals"] * (len(rivals) > 1), "train", "test", "sd", "n", "top10", "median_rank", "novel"
    show(_fixed(rows.select(shown), n=0, median_rank=0), title=f"How often a prediction finds its compound {among}")
    differences = differences.filter(part="test")
    if differences.height:
        wins = pl.format("{} of {}", "wins", "splits") if (differences["splits"] > 1).any() else pl.lit(None)
        paired = differences.select(*keys, "other", "difference", "low", "high", wins=wins)
        show(_fixed(paired, 4), title="Held-out accuracy, model minus other, with its 95% interval")


def show_latency(results: pl.DataFrame) -> None:
    hidden = ["variant"] if results["variant"].drop_nulls().n_unique() <= 1 else []
    for (fit,), rows in results.group_by("fit", maintain_order=True):
        title = f"{rows['n'][0]:,} words, {FIT_TITLES[fit]}. Lower AIC is better"
        show(_fixed(rows.drop("fit", "n", "formula", *hidden), 2, edf=1, r_squared=3), title=title)


def show_terms(terms: pl.DataFrame) -> None:
    for labels, rows in terms.group_by("model", "fit", "variant", maintain_order=True):
        term = pl.coalesce("  " + pl.col("variable"), "term").alias("term")
        shown = _fixed(rows.select(term, "edf", "importance"), 1).hstack(filled(rows.select("estimate", "se")))
        show(shown, title=", ".join(filter(None, labels)))


def show_pairs(measured: pl.DataFrame) -> None:
    for (model,), rows in measured.head(TABLE_ROWS).group_by("model", maintain_order=True):
        brief = rows.select(
            pair=pl.format("{} + {}", "left_word", "right_word"),
            attested=pl.when("attested").then(pl.lit("yes")),
            families=pl.format("{}, {}", "left_family_size", "right_family_size"),
            cosine="cosine",
            left="left_proximity",
            right="right_proximity",
            norm="predicted_norm",
            density="density",
            nearest="nearest",
        )
        show(_fixed(brief, 2), title=model)
    more = f" and all {measured.height:,} rows" if measured.height > TABLE_ROWS else ""
    say(f"left and right are the proximities. --format csv or json gives every column{more}.")


def show_matching(items: pl.DataFrame, balance: pl.DataFrame, conditions: tuple[str, str]) -> None:
    label = pl.coalesce("word", pl.format("{} + {}", "left_word", "right_word"))
    first, second = (items.filter(condition=name).select(label).to_series() for name in conditions)
    show(pl.DataFrame({"#": range(1, len(first) + 1), conditions[0]: first, conditions[1]: second}), title="The pairs")
    brief = balance.rename(
        {
            f"{side}_{what}": f"{name} {what}"
            for side, name in zip(("first", "second"), conditions, strict=True)
            for what in ("mean", "sd")
        }
        | {"standardised_difference": "difference", "before_matching": "before"}
    )
    show(brief.with_columns(pl.selectors.float().round(3)), title="Their balance. The differences are standardised")
    say("--format csv or json gives each item with its measures.")
