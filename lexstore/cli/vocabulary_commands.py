"""Commands that make a vocabulary and work with its versions."""

from pathlib import Path
from typing import Annotated, Any, get_args

import typer

import lexstore
from lexstore.choices import Head, Objective, PhonologyPreset
from lexstore.cli.options import (
    DEFAULT_DB,
    Db,
    Encoding,
    Format,
    FormatOption,
    GlossLanguageOption,
    Raw,
    ScorerOption,
    Without,
)
from lexstore.cli.terminal import command, escape_controls, progress_bar, say, show
from lexstore.errors import counted

app = typer.Typer()
SAMPLE = 20

Name = Annotated[str | None, typer.Argument(help="The vocabulary; by default the one searched last.")]


def _option(metavar: str, help: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help, show_default=False)


@app.command()
def search(
    ideas: Annotated[
        list[str] | None,
        _option("FILE|SQL", "A sheet, a list or a query; a second one adds to the first. Default: common words."),
    ] = None,
    column: Annotated[str | None, _option("HEADING", "The column of --ideas that has the glosses.")] = None,
    encoding: Encoding = None,
    gloss_language: GlossLanguageOption = None,
    sheet: Annotated[str | None, _option("TAB", "The tab of --ideas. Default: all that hold the ideas.")] = None,
    name: Annotated[str | None, _option("NAME", "The vocabulary to save a version of.")] = None,
    output: Annotated[Path | None, _option("FILE", "Also export the result, as xlsx, csv, json, html or lift.")] = None,
    continue_latest: Annotated[
        bool, typer.Option("--continue", help="Start from the latest version's ideas, pins and settings.")
    ] = False,
    continue_from: Annotated[int | None, _option("VERSION", "As --continue, from this version.", "--from")] = None,
    pin: Annotated[list[str] | None, _option("'IDEA[=A+B]'", "Fix a root or a compound. Repeatable.")] = None,
    ban: Annotated[list[str] | None, _option("'[IDEA=]A+B'", "Rule out a pair. Repeatable.")] = None,
    reset: Annotated[
        list[str] | None, _option("SETTING", "Drop a setting of the earlier version, such as compounds or banned.")
    ] = None,
    revise: Annotated[bool, typer.Option("--revise", help="Let the search change words that are spelled.")] = False,
    new_form: Annotated[list[str] | None, _option("IDEA", "Generate another form for a root. Repeatable.")] = None,
    compounds: Annotated[str | None, _option("N|P%", "Make exactly this many compounds.")] = None,
    roots: Annotated[int | None, _option("N", "Keep at most this many roots.")] = None,
    closed_roots: Annotated[
        bool, typer.Option("--closed-roots", help="The roots are exactly the rows with a form or the status root.")
    ] = False,
    max_parts: Annotated[int | None, _option("N", "Let a compound be a part, up to N roots. Default: 2.")] = None,
    max_uses: Annotated[int | None, _option("N", "The most compounds that a root may be in.")] = None,
    head: Annotated[Head | None, _option("left|right", "The side that names the kind. Default: right.")] = None,
    joiner: Annotated[str | None, _option("TEXT", "What stands between two forms. Default: nothing.")] = None,
    phonology: Annotated[
        str | None, _option("FILE|PRESET", f"Give each root a form. Presets: {', '.join(get_args(PhonologyPreset))}.")
    ] = None,
    scorer: ScorerOption = None,
    without: Without = None,
    pool: Annotated[
        str | None, _option("SQL|FILE", "Your own candidates: idea, left_word, right_word, quality.")
    ] = None,
    objective: Annotated[Objective | None, _option("net|ratio", "What to maximise. Default: net.")] = None,
    threshold: Annotated[float | None, _option("T", "For net: the quality that a compound must exceed.")] = None,
    reuse_penalty: Annotated[float | None, _option("L", "For net: the cost of a root's squared uses.")] = None,
    iterations: Annotated[int | None, _option("N", "Search this long, repeatably.")] = None,
    seconds: Annotated[float | None, _option("S", "Search this long by the clock.")] = None,
    seed: Annotated[int | None, _option("N", "Seeds the search. Default: 0.")] = None,
    settings: Annotated[Path | None, _option("FILE", "Settings in TOML, such as the scorer's weights.")] = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.TABLE,
    raw: Raw = False,
) -> None:
    """Find roots and guessable compounds for a list of ideas, and save them as a new version.

    Ctrl-C saves the best vocabulary so far.
    """
    store = lexstore.Store(db)
    with progress_bar() as progress:
        result = store.search(
            more_ideas=ideas or (),
            column=column,
            sheet=sheet,
            encoding=encoding,
            name=name,
            continue_from=continue_latest if continue_from is None else continue_from,
            pin=pin or (),
            ban=ban or (),
            reset=reset or (),
            revise=revise,
            new_form=new_form or (),
            pool=pool,
            settings=settings,
            output=output,
            raw=raw,
            starter="english",
            progress=progress,
            compounds=compounds,
            roots=roots,
            closed_roots=closed_roots or None,
            max_parts=max_parts,
            max_uses=max_uses,
            head=head,
            joiner=joiner,
            phonology=phonology,
            scorer=scorer,
            without=without,
            gloss_language=gloss_language,
            objective=objective,
            threshold=threshold,
            reuse_penalty=reuse_penalty,
            iterations=iterations,
            seconds=seconds,
            seed=seed,
        )
    if format == Format.TABLE:
        show_compounds(result)
        print(escape_controls(f"\n{summary(result)}"))
    else:
        show(result.vocabulary, format, raw)
        say(summary(result))
    if output:
        say(f"Wrote {output}.")
    else:
        say(f"For the whole sheet: {command('export', result.name, '--output', 'vocabulary.xlsx', db=db)}")


def show_compounds(result: "lexstore.SearchResult") -> None:
    import polars as pl

    from lexstore.formatting import filled

    compounds = result.compounds.select(
        "idea",
        pl.col("parts").list.join(" + "),
        "form",
        pl.col("quality").round(2).cast(pl.Decimal(38, 2)),
        pl.col("precedents").alias("comes from"),
    )
    if compounds.height:
        sample = compounds.sample(min(SAMPLE, compounds.height), seed=0).sort("quality", descending=True)
        title = (
            f"{sample.height} of {compounds.height:,} compounds, drawn at random" if compounds.height > SAMPLE else None
        )
        show(filled(sample), title=title)


def summary(result: "lexstore.SearchResult") -> str:
    compounds = result.compounds.height
    roots = result.vocabulary["idea"].count() - compounds
    counts = f"{counted(roots, 'root')} and {counted(compounds, 'compound')}, score {result.score:.4f}"
    return f"{'Stopped early. ' * result.interrupted}Saved version {result.version} of {result.name!r}: {counts}."


@app.command()
def export(
    output: Annotated[Path, _option("FILE", "An xlsx, csv, json, html or lift file. A workbook is updated.")],
    name: Name = None,
    version: Annotated[int | None, _option("N", "By default the latest.")] = None,
    columns: Annotated[
        list[str] | None, _option("A,B", "Your own columns to show in a dictionary. Default: definition.")
    ] = None,
    title: Annotated[str | None, _option("TEXT", "A dictionary's heading. Default: the vocabulary's name.")] = None,
    db: Db = DEFAULT_DB,
    raw: Raw = False,
) -> None:
    """Write a vocabulary as a sheet that you can edit and give back to --ideas, as JSON, or as a dictionary."""
    lexstore.open(db).export(name, output, version, raw=raw, columns=columns, title=title)
    say(f"Wrote {output}.")


@app.command()
def versions(
    name: Annotated[str | None, typer.Argument(help="The vocabulary; by default all.")] = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.TABLE,
    raw: Raw = False,
) -> None:
    """List the saved versions."""
    import polars as pl

    listed = lexstore.open(db).versions(name)
    if format == Format.TABLE:
        listed = listed.drop("settings").with_columns(pl.col("created_at").dt.strftime("%Y-%m-%d %H:%M UTC"))
    show(listed, format, raw)


@app.command()
def diff(
    name: Name = None,
    old: Annotated[int | None, typer.Argument(help="By default the one that NEW came from.")] = None,
    new: Annotated[int | None, typer.Argument(help="By default the latest.")] = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.TABLE,
    raw: Raw = False,
) -> None:
    """Show the ideas that differ between two versions."""

    changes = lexstore.open(db).diff(name, old, new, readable=format == Format.TABLE)
    if format != Format.TABLE:
        show(changes, format, raw)
    elif changes.is_empty():
        print("The two versions have the same roots, compounds and forms.")
    else:
        show(changes)
