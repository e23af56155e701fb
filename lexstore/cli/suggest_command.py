"""The command that lists one idea's best pairs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import lexstore
from lexstore.choices import Head
from lexstore.cli.options import DEFAULT_DB, Db, Encoding, Format, FormatOption, Raw, ScorerOption
from lexstore.cli.terminal import escape_controls, say, show

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer()


@app.command()
def suggest(
    idea: Annotated[str, typer.Argument(help="A gloss, on your list or not.")],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="The vocabulary; by default the one searched last.")
    ] = None,
    ideas: Annotated[str | None, typer.Option(metavar="FILE|SQL", help="Take the parts from this list.")] = None,
    column: Annotated[str | None, typer.Option(metavar="HEADING", help="The column with the glosses.")] = None,
    encoding: Encoding = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many pairs to list.")] = 10,
    head: Annotated[Head | None, typer.Option(metavar="left|right", help="The side that names the kind.")] = None,
    scorer: ScorerOption = None,
    settings: Annotated[Path | None, typer.Option(metavar="FILE", help="Search settings in TOML.")] = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.TABLE,
    raw: Raw = False,
) -> None:
    """List an idea's best pairs, what a listener might guess instead, and roots worth adding to your list."""
    found = lexstore.open(db).suggest(
        idea, ideas, column=column, encoding=encoding, name=name, top=top, settings=settings, head=head, scorer=scorer
    )
    if found.pairs.is_empty():
        say(f"No two ideas of {found.among} make a pair for {found.idea!r}.")
    if format != Format.TABLE:
        show(found.rows, format, raw)
        return
    if found.pairs.height:
        show(_readable(found.pairs), title=f"The best pairs for {found.idea!r}, from {found.among}")
    if found.new_roots.height:
        show(_readable(found.new_roots), title="With a root that is not on the list")
    if links := _links(found.rows):
        print("\nWhy these roots", *(escape_controls(f"  {root}: {link}") for root, link in links.items()), sep="\n")


def _readable(rows: "pl.DataFrame") -> "pl.DataFrame":
    """The columns that fit a terminal, less those that are empty."""
    import polars as pl

    from lexstore.formatting import filled

    shown = rows.select(
        pl.col("^new_root$").alias("new root"),
        pair=pl.format("{} + {}", "left_word", "right_word"),
        quality=pl.col("quality").cast(pl.Decimal(3, 2)),
        share=pl.format("{}%", (100 * pl.col("share")).round().cast(pl.Int32)),
        **{"or else": "rival"},
        flaws="flaws",
        remark="remark",
    )
    return filled(shown)


def _links(rows: "pl.DataFrame") -> dict[str, str]:
    return {
        row[f"{side}_word"]: row[f"{side}_link"] or "a near vector"
        for row in rows.iter_rows(named=True)
        for side in ("left", "right")
    }
