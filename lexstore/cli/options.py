"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from lexstore.choices import GlossLanguage
from lexstore.scoring.registry import ScorerName


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


DEFAULT_DB = Path("lexicon.duckdb")

Db = Annotated[Path, typer.Option("--db", metavar="FILE", help="The store.")]
FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the rows.")]
ScorerOption = Annotated[
    ScorerName | None, typer.Option("--scorer", help="What gives a pair its quality. Default: guess.")
]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="That of text files, such as cp1252.")]
GlossLanguageOption = Annotated[
    GlossLanguage | None,
    typer.Option(metavar="CODE", help=f"The language of your glosses: {', '.join(get_args(GlossLanguage))}."),
]
Without = Annotated[
    list[str] | None,
    typer.Option(
        "--without", metavar="SOURCE", help="Leave out a source of evidence, such as model-written. Repeatable."
    ),
]
Raw = Annotated[bool, typer.Option("--raw", help="Exact CSV for programs, with no guard against formulas.")]


def names(listed: str | None) -> list[Any] | None:
    """`a, b` as a list. The API checks the names."""
    return None if listed is None else [name.strip() for name in listed.split(",") if name.strip()]
