"""Commands that study compounds."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import lexstore
from lexstore.choices import Breakdown, Fit, Split, Transform
from lexstore.cli.options import DEFAULT_DB, Db, Encoding, Format, FormatOption, Raw, names
from lexstore.cli.terminal import progress_bar, say, show
from lexstore.errors import LexstoreError
from lexstore.models.registry import MODELS

app = typer.Typer()

Models = Annotated[str | None, typer.Option(metavar="A,B", help=f"Any of {', '.join(MODELS)}.")]
Save = Annotated[bool, typer.Option(help="Keep the run in the store.")]


class EvaluationRows(StrEnum):
    ACCURACY = "accuracy"
    DIFFERENCES = "differences"
    HELD_OUT = "held_out"
    ATTRITION = "attrition"


class PredictionRows(StrEnum):
    NEAREST = "nearest"
    LEANINGS = "leanings"


class LatencyRows(StrEnum):
    RESULTS = "results"
    TERMS = "terms"
    EFFECTS = "effects"
    ITEMS = "items"
    ATTRITION = "attrition"


@app.command()
def predict(
    left: Annotated[str | None, typer.Argument(help="The left constituent.")] = None,
    right: Annotated[str | None, typer.Argument(help="The right constituent.")] = None,
    pairs: Annotated[
        str | None, typer.Option(metavar="FILE|SQL", help="Measure each left_word and right_word of a table.")
    ] = None,
    encoding: Encoding = None,
    models: Models = None,
    nearest: Annotated[int, typer.Option(metavar="N", help="How many words to list for one pair.")] = 10,
    fit: Annotated[
        Fit | None,
        typer.Option(help="Whether a known compound is in its own fit. By default it is, but not with --pairs."),
    ] = None,
    vectors: Annotated[bool, typer.Option("--vectors", help="With --pairs, give the predicted vectors too.")] = False,
    rows: Annotated[PredictionRows | None, typer.Option("--show", help="For one pair, only these rows.")] = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.TABLE,
    raw: Raw = False,
) -> None:
    """Predict what a compound of two words would mean, and say which known compounds that leans on."""
    from lexstore.cli.study_tables import show_pairs

    if vectors and (pairs is None or format == Format.TABLE):
        raise LexstoreError("--vectors goes with --pairs, and --format csv or json.")
    if pairs is not None and left is None:
        with progress_bar() as progress:
            measured = lexstore.open(db).predict_pairs(
                pairs, names(models), fit=fit or "leave_one_out", vectors=vectors, encoding=encoding, progress=progress
            )
        if format == Format.TABLE:
            show_pairs(measured)
        else:
            show(measured, format, raw)
        return
    if pairs is not None or left is None or right is None:
        raise LexstoreError("Give two words, as in `lexstore predict moon fish`, or else --pairs.")
    fit = fit or "in_sample"
    with progress_bar() as progress:
        prediction = lexstore.open(db).predict(left, right, names(models), fit=fit, nearest=nearest, progress=progress)
    if rows or format != Format.TABLE:
        show(getattr(prediction, rows or "nearest"), format, raw)
    else:
        show(prediction.side_by_side(), title=f"Nearest to {prediction.left_word} + {prediction.right_word}, by cosine")
        if prediction.leanings.height:
            show(prediction.side_by_side(leanings=True), title="Known compounds that it leans on, by share")
    if prediction.word and fit == "in_sample":
        say(f"The models were fitted with {prediction.word}. To predict it as a new word, add --fit leave_one_out.")


@app.command()
def evaluate(
    models: Models = None,
    split: Annotated[Split, typer.Option(help="Which tenth to hold out.")] = "random",
    repeats: Annotated[int, typer.Option(metavar="N", help="The number of random splits.")] = 30,
    seed: Annotated[int, typer.Option(metavar="N", help="The same words and seed give the same splits.")] = 0,
    test: Annotated[str | None, typer.Option(metavar="SQL", help="A query for the words to hold out.")] = None,
    where: Annotated[str | None, typer.Option(metavar="SQL", help="Fit and rank only these compounds.")] = None,
    by: Annotated[Breakdown | None, typer.Option(help="Break the result down.")] = None,
    refit: Annotated[bool, typer.Option("--refit", help="Fit and rank each group of --by apart.")] = False,
    ridge: Annotated[float | None, typer.Option(metavar="L", help="CAOSS's ridge penalty.")] = None,
    intercept: Annotated[bool | None, typer.Option(help="Give CAOSS an intercept.")] = None,
    rows: Annotated[EvaluationRows | None, typer.Option("--show", help="Print these rows alone.")] = None,
    save: Save = True,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.TABLE,
    raw: Raw = False,
) -> None:
    """Test how often each model's prediction finds its own compound, in training and held out.

    Of the n held-out words, top10 is the share whose own vector is among the best ten, and novel is the accuracy
    with only each other as rivals. sd is the spread of the test accuracy over the splits.
    """
    from lexstore.cli.study_tables import say_attrition, show_evaluation

    with progress_bar() as progress:
        result = lexstore.open(db).evaluate(
            names(models),
            split=split,
            repeats=repeats,
            seed=seed,
            test=test,
            where=where,
            by=by,
            refit=refit,
            ridge=ridge,
            intercept=intercept,
            save=save,
            progress=progress,
        )
    if rows or format != Format.TABLE:
        show(getattr(result, rows or "accuracy"), format, raw)
    else:
        show_evaluation(result.accuracy, result.differences, by)
    if rows != EvaluationRows.ATTRITION:
        say_attrition(result.attrition)
    if result.run:
        say(f"Saved as run {result.run} in evaluation_runs.")


@app.command()
def latency(
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help="The latencies, if there are several.")] = None,
    models: Models = None,
    where: Annotated[str | None, typer.Option(metavar="SQL", help="Regress only these compounds.")] = None,
    fit: Annotated[Fit | None, typer.Option(help="One fit of the measures, not both.")] = None,
    formula: Annotated[
        str | None, typer.Option(metavar="TERMS", help="A regression of your own, in mgcv's notation.")
    ] = None,
    response: Annotated[
        str | None, typer.Option(metavar="NAME", help="accuracy, error_rate or any measure of words, in place of rt.")
    ] = None,
    variants: Annotated[
        str,
        typer.Option(
            metavar="A,B", help="Of proximities, predicted_norm, gold_norm, ngram_norm, sums such as A+B, and all."
        ),
    ] = "proximities",
    covariates: Annotated[
        str, typer.Option(metavar="A,log(B)", help="Measures of words to add to every model.", show_default=False)
    ] = "",
    max_error_rate: Annotated[
        float | None, typer.Option(metavar="P", help="Leave out words with more errors. For rt, 0.3 by default.")
    ] = None,
    transform: Annotated[
        Transform | None, typer.Option(help="Of the response. For rt, inverse by default: -1000 / rt.")
    ] = None,
    export: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write the items and an R script.")] = None,
    rows: Annotated[LatencyRows | None, typer.Option("--show", help="Print these rows alone.")] = None,
    save: Save = True,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.TABLE,
    raw: Raw = False,
) -> None:
    """Test whether each model's measures predict lexical decision latencies."""
    if export and export.is_file():
        raise LexstoreError(f"{export} is a file. Name a folder for --export.")
    from lexstore.cli.study_tables import say_attrition, show_latency, show_terms

    with progress_bar() as progress:
        result = lexstore.open(db).latency(
            dataset,
            names(models),
            where=where,
            fit=fit,
            formula=formula,
            response=response,
            variants=names(variants) or (),
            covariates=names(covariates) or (),
            max_error_rate=max_error_rate,
            transform=transform,
            save=save,
            progress=progress,
        )
    if format == Format.TABLE and rows in (None, LatencyRows.RESULTS):
        show_latency(result.results)
    elif format == Format.TABLE and rows == LatencyRows.TERMS:
        show_terms(result.terms)
    else:
        show(getattr(result, rows or "results"), format, raw)
    if rows != LatencyRows.ATTRITION:
        say_attrition(result.attrition)
    if result.run:
        say(f"Saved as run {result.run} in latency_runs.")
    if export:
        say(f"Wrote {', '.join(file.name for file in result.export(export))} to {export}.")
