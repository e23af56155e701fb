"""The command that shows a store as a page."""

from pathlib import Path
from typing import Annotated

import typer

import lexstore
from lexstore.choices import FigureFormat
from lexstore.cli.options import DEFAULT_DB, Db
from lexstore.cli.terminal import progress_bar, say
from lexstore.errors import LexstoreError

app = typer.Typer()


@app.command()
def report(
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="The HTML file. One that is not a report is kept as a backup.")
    ],
    figures: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Also save each figure here.")] = None,
    figure_format: Annotated[
        FigureFormat | None, typer.Option(case_sensitive=False, help="How to save the figures; by default svg.")
    ] = None,
    family: Annotated[
        str | None, typer.Option(metavar="WORD", help="Draw this constituent's shifts, not the largest families'.")
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Show everything in the store as one page that needs no network."""
    if figure_format and figures is None:
        raise LexstoreError("--figure-format needs --figures, the folder to save them in.")
    with progress_bar() as progress:
        _, *saved = lexstore.open(db).report(output, figures, figure_format or "svg", family=family, progress=progress)
    say(f"Wrote {output}" + (f". Figures in {figures}: {len(saved)}." if figures else "."))
