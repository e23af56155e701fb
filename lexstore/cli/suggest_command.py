"""The command that lists ideas' best pairs."""

from pathlib import Path
from typing import Annotated, Any

import typer

import lexstore
from lexstore.choices import Head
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
from lexstore.cli.terminal import escape_controls, say, show
from lexstore.flaws import flaws_in_words
from lexstore.link_wording import link_in_words

app = typer.Typer()


@app.command()
def suggest(
    idea: Annotated[list[str], typer.Argument(help="One gloss or several, on your list or not.")],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="The vocabulary; by default the one searched last.")
    ] = None,
    ideas: Annotated[str | None, typer.Option(metavar="FILE|SQL", help="Take the parts from this list.")] = None,
    column: Annotated[str | None, typer.Option(metavar="HEADING", help="The column with the glosses.")] = None,
    encoding: Encoding = None,
    gloss_language: GlossLanguageOption = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many pairs to list.")] = 10,
    head: Annotated[Head | None, typer.Option(metavar="left|right", help="The side that names the kind.")] = None,
    scorer: ScorerOption = None,
    without: Without = None,
    settings: Annotated[Path | None, typer.Option(metavar="FILE", help="Search settings in TOML.")] = None,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.TABLE,
    raw: Raw = False,
) -> None:
    """List each idea's best pairs, who says it so, what each could be taken for, and roots worth adding."""
    found = lexstore.open(db).suggest(
        idea,
        ideas,
        column=column,
        encoding=encoding,
        name=name,
        top=top,
        settings=settings,
        head=head,
        scorer=scorer,
        without=without,
        gloss_language=gloss_language,
    )
    for gloss in found.ideas:
        if gloss not in found.pairs["idea"]:
            say(f"No two ideas of {found.among} make a pair for {gloss!r}.")
        if format == Format.TABLE:
            _show_idea(found, gloss)
    if format != Format.TABLE:
        show(found.rows, format, raw)


def _show_idea(found: "lexstore.Suggestions", gloss: str) -> None:
    for title, rows in (
        (f"The best pairs for {gloss!r}, from {found.among}", found.pairs.filter(idea=gloss)),
        ("With a root that is not on the list", found.new_roots.filter(idea=gloss)),
    ):
        if rows.height:
            print(escape_controls("\n".join(["", title, *map(_explained, rows.iter_rows(named=True))])))
    if shared := found.shared_words.filter(idea=gloss).rows(named=True):
        lines = (f"  {row['meaning']}, in {row['languages']} languages ({row['example']})" for row in shared)
        print(escape_controls("\n".join(["", f"Languages often use one word for {gloss!r} and", *lines])))


def _explained(row: dict[str, Any]) -> str:
    links = "; ".join(link_in_words(link) for link in dict.fromkeys((row["left_link"], row["right_link"])) if link)
    reasons = {
        "roots to add" if ", " in (row.get("new_root") or "") else "add the root": row.get("new_root"),
        "comes from": row["precedents"],
        "as in": row["examples"],
        "because": not row["precedents"] and links,
        "could be taken for": row["rival"],
        "weak points": row["flaws"] and flaws_in_words(row["flaws"]),
        "in your vocabulary": row["remark"],
    }
    lines = (f"          {label}: {reason}" for label, reason in reasons.items() if reason)
    return "\n".join([f"  {row['quality']:.2f}  {row['left_word']} + {row['right_word']}", *lines])
