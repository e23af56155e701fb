"""Describes a saved run from its own settings, and gives the command that repeats it."""

from collections.abc import Sequence
from typing import Any

from lexstore.analysis.latency_settings import default_error_rate, default_transform
from lexstore.models.registry import MODELS
from lexstore.report.page.blocks import Block, Heading, Remark
from lexstore.report.page.contents import Row
from lexstore.report.page.wording import enumerated, heading, in_sentence, plural, timestamp

SPLITS = {"random": "random splits", "frequency": "the rarest words held out", "query": "chosen words held out"}
TRANSFORMS = {"inverse": "as −1000 / x", "log": "as logarithms", "none": "untransformed"}


def evaluation_opening(run: Row, shown: Sequence[Row], data_digest: int) -> list[Block]:
    phrases = [
        SPLITS[run["split"]] + (f" ({run['test_query']})" if run["test_query"] else ""),
        run["breakdown"] and f"by {in_sentence(heading(run['breakdown']))}",
        run["refit"] and "each group fitted and ranked apart",
        run["ridge"] and f"ridge {run['ridge']:g}",
        run["intercept"] and "with an intercept",
    ]
    random = run["split"] == "random"
    options = {
        "split": run["split"] if run["split"] == "frequency" else None,
        "repeats": run["repeats"] if random else None,
        "seed": run["seed"] if random else None,
        "test": run["test_query"],
        "by": run["breakdown"],
        "refit": run["refit"] or None,
        **({"ridge": run["ridge"], "intercept": run["intercept"]} if "caoss" in run["models"] else {}),
    }
    sizes = [plural(run["compounds"], "compound"), plural(run["repeats"], "split")]
    return [_heading(run, shown, phrases, sizes), _repetition("evaluate", run, options, data_digest)]


def latency_opening(run: Row, shown: Sequence[Row], data_digest: int) -> list[Block]:
    response = run["response"] or "rt"
    usual_transform, usual_limit = default_transform(response), default_error_rate(response)
    options = {
        "dataset": run["dataset"],
        "fit": run["fits"][0] if len(run["fits"]) == 1 else None,
        "formula": run["formula"],
        "response": response if response != "rt" else None,
        "variants": run["variants"] if not run["formula"] and run["variants"] != ["proximities"] else None,
        "covariates": run["covariates"] or None,
        "max_error_rate": run["max_error_rate"] if run["max_error_rate"] != usual_limit else None,
        "transform": run["transform"] if run["transform"] != usual_transform else None,
    }
    phrases = [
        in_sentence(heading(response)) + (f" in {run['dataset']}" if run["dataset"] else ""),
        options["transform"] and TRANSFORMS[run["transform"]],
        run["formula"] and f"by the formula {run['formula']}",
        options["variants"] and f"with {enumerated(map(variant_name, run['variants']))}",
        run["covariates"] and f"controlling for {enumerated(run['covariates'])}",
        options["max_error_rate"] is not None and f"error rates up to {run['max_error_rate']:g}",
        run["fits"] == ["in_sample"] and "in sample only",
    ]
    sizes = [plural(run["n"], "word")]
    return [_heading(run, shown, phrases, sizes), _repetition("latency", run, options, data_digest)]


def variant_name(variant: str) -> str:
    return " + ".join(in_sentence(heading(part)) for part in variant.split("+"))


def _heading(run: Row, shown: Sequence[Row], phrases: list[Any], sizes: list[str]) -> Heading:
    models_differ = any(other["models"] != run["models"] for other in shown)
    common = [run["condition"] and f"where {run['condition']}", models_differ and f"for {enumerated(run['models'])}"]
    title = ", ".join(phrase for phrase in (*phrases, *common) if isinstance(phrase, str) and phrase)
    return Heading(f"Run {run['run']}: {title}", " · ".join([timestamp(run), *sizes]))


def _repetition(verb: str, run: Row, options: dict[str, Any], data_digest: int) -> Remark:
    changed = "" if run["data_mark"] == data_digest else "The store has changed since this run. "
    given = {name: value for name, value in (options | {"where": run["condition"]}).items() if value is not None}
    if own := [model for model in run["models"] if model not in MODELS]:
        call = ", ".join(["models", *(f"{name}={value!r}" for name, value in given.items())])
        advice = f"To repeat it, give {enumerated(run['models'])} to store.{verb}({call}) in Python"
        return Remark(f"{changed}{advice}, as {enumerated(own)} is your own.")
    words = [verb]
    for name, value in ({"models": run["models"]} | given).items():
        flag = name.replace("_", "-")
        words.append(f"--no-{flag}" if value is False else f"--{flag}")
        if not isinstance(value, bool):
            words.append(",".join(value) if isinstance(value, list) else str(value))
    return Remark(f"{changed}To repeat it:", words, folded=not changed)
