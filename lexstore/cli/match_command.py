"""The command that chooses matched stimuli."""

from enum import StrEnum
from typing import Annotated

import typer

import lexstore
from lexstore.cli.options import DEFAULT_DB, Db, Encoding, Format, FormatOption, Raw, names
from lexstore.cli.terminal import progress_bar, show
from lexstore.models.registry import ModelName

app = typer.Typer()


class MatchRows(StrEnum):
    ITEMS = "items"
    BALANCE = "balance"


@app.command()
def match(
    items: Annotated[str, typer.Argument(metavar="FILE|SQL", help="A table with word, or left_word and right_word.")],
    by: Annotated[
        str, typer.Option(metavar="NAME", help="The conditions: its two values, or its lowest and highest thirds.")
    ],
    on: Annotated[str, typer.Option(metavar="A,log(B)", help="The measures to match: your columns, or the store's.")],
    n: Annotated[int, typer.Option("--n", "-n", metavar="N", help="How many items to choose for each condition.")],
    max_uses: Annotated[int | None, typer.Option(metavar="N", help="The most times that a constituent occurs.")] = None,
    model: Annotated[ModelName, typer.Option(help="The model whose measures, such as cosine, are meant.")] = "cam",
    rows: Annotated[MatchRows | None, typer.Option("--show", help="Print these rows alone.")] = None,
    encoding: Encoding = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.TABLE,
    raw: Raw = False,
) -> None:
    """Choose stimuli for two conditions, matched pair by pair on the measures that you name."""
    from lexstore.cli.study_tables import show_matching

    with progress_bar() as progress:
        result = lexstore.open(db).match(
            items, by, names(on) or (), n, max_uses=max_uses, model=model, encoding=encoding, progress=progress
        )
    if rows or format != Format.TABLE:
        show(getattr(result, rows or "items"), format, raw)
    else:
        show_matching(result.items, result.balance, result.conditions)
