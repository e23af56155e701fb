"""The R script that repeats a latency analysis with mgcv."""

import json

import polars as pl

from lexstore.shipped import PACKAGE

SCRIPT = "latency.R"


def latency_script(results: pl.DataFrame, items: pl.DataFrame) -> str:
    """Each formula was written from parsed terms over plain names. A JSON string is an R string too."""
    calls = [
        f"  compare({', '.join(json.dumps(row[key] or 'none') for key in ('model', 'fit', 'variant'))}, "
        f"{row['aic']:.4f},\n    {row['formula']})"
        for row in results.iter_rows(named=True)
    ]
    classes = [f'  {name} = "character"' for name in items.select(pl.selectors.string()).columns]
    template = (PACKAGE / "report" / SCRIPT).read_text("utf-8")
    return template.replace("  # TEXT COLUMNS", ",\n".join(classes)).replace("  # REGRESSIONS", ",\n".join(calls))
