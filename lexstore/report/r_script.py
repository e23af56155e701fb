"""The R scripts that repeat a latency analysis with mgcv, and fit its trials with lme4."""

import json

import polars as pl

from lexstore.shipped import PACKAGE

SCRIPT, TRIALS_SCRIPT = "latency.R", "trials.R"
TRIAL_PREDICTORS = ("frequency", "length", "left_family", "right_family", "cosine")


def latency_script(results: pl.DataFrame, items: pl.DataFrame) -> str:
    """Each formula was written from parsed terms over plain names. A JSON string is an R string too."""
    calls = [
        f"  compare({', '.join(json.dumps(row[key] or 'none') for key in ('model', 'fit', 'variant'))}, "
        f"{row['aic']:.4f},\n    {row['formula']})"
        for row in results.iter_rows(named=True)
    ]
    return _script(SCRIPT, items).replace("  # REGRESSIONS", ",\n".join(calls))


def trials_script(items: pl.DataFrame, trials: pl.DataFrame) -> str:
    """A first mixed model, with those of the default variables that vary."""
    first = items.filter(model=items["model"][0], fit=items["fit"][0])
    fixed = [name for name in TRIAL_PREDICTORS if first[name].n_unique() > 1]
    groups = ["participant", "word"] if trials["participant"].drop_nulls().n_unique() > 1 else ["word"]
    return _script(TRIALS_SCRIPT, items).replace("TERMS", " + ".join([*fixed, *(f"(1 | {name})" for name in groups)]))


def _script(name: str, items: pl.DataFrame) -> str:
    classes = [f'  {column} = "character"' for column in items.select(pl.selectors.string()).columns]
    template, reading = ((PACKAGE / "report" / file).read_text("utf-8") for file in (name, "read_items.R"))
    return template.replace("# READ ITEMS\n", reading.replace("  # TEXT COLUMNS", ",\n".join(classes)))
