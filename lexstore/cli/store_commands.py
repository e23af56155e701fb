"""Commands that make, inspect and query a store."""

from pathlib import Path
from typing import Annotated

import typer

import lexstore
from lexstore.choices import PhonologyPreset, Starter
from lexstore.cli.options import DEFAULT_DB, Db, Format, FormatOption, Raw, names
from lexstore.cli.terminal import command, escape_controls, progress_bar, say, show
from lexstore.errors import LexstoreError
from lexstore.models.registry import EXTRA_MODELS

app = typer.Typer()
DEFAULT_MANIFEST = Path("lexstore.toml")


@app.command()
def init(
    manifest: Annotated[Path | None, typer.Argument(help="The manifest to write; by default lexstore.toml.")] = None,
    phonology: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a phonology to this file.")] = None,
    preset: Annotated[PhonologyPreset | None, typer.Option(help="Start the phonology from a preset.")] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write a commented manifest or phonology to start from."""
    manifest = manifest or (None if phonology else DEFAULT_MANIFEST)
    lexstore.init(manifest, phonology=phonology, preset=preset)
    if phonology:
        say(f"Wrote {phonology}. Put your sounds in it, then run: {command('search', '--phonology', phonology, db=db)}")
    if manifest:
        say(f"Wrote {manifest}. Name your files in it, then run: {command('build', manifest, db=db)}")


@app.command()
def build(
    manifest: Annotated[Path | None, typer.Argument(help="A TOML manifest; by default lexstore.toml.")] = None,
    starter: Annotated[Starter | None, typer.Option(case_sensitive=False, help="Use the data that ships.")] = None,
    replace_edits: Annotated[
        bool, typer.Option("--replace-edits", help="Rebuild tables that you edited, and keep a copy of each.")
    ] = False,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.TABLE,
) -> None:
    """Build a store, all or nothing. A rebuild keeps vocabularies, saved results and your own tables."""
    if manifest is None and starter is None:
        if not DEFAULT_MANIFEST.exists():
            raise LexstoreError("Name a manifest (`lexstore init` writes one), or use --starter english or mandarin.")
        manifest = DEFAULT_MANIFEST
    with progress_bar() as progress:
        summary = lexstore.build(manifest, db, starter=starter, replace_edits=replace_edits, progress=progress).summary
    assert summary is not None
    show(summary.sources, format)
    held = ", ".join(f"{rows:,} {table}" for table, rows in summary.counts.items() if rows and table != "excluded")
    for line in (*summary.notes, f"Built {db}: {held or 'no rows'}."):
        print(escape_controls(line)) if format == Format.TABLE else say(line)


@app.command()
def refresh(
    models: Annotated[
        str | None,
        typer.Option(metavar="A,B", help=f"Slow models to store too: {', '.join(EXTRA_MODELS)}, or '' for none."),
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Recompute the stored predictions, after an edit or to add a model."""
    with progress_bar() as progress:
        lexstore.open(db).refresh(names(models), progress)
    say(f"The predictions in {db} are up to date.")


@app.command()
def recover(db: Db = DEFAULT_DB, format: FormatOption = Format.TABLE) -> None:
    """Add the results that could not be saved while another process held the store."""
    added = lexstore.open(db).recover()
    show(added, format)
    say(f"Results added: {added.height}.")


@app.command()
def info(db: Db = DEFAULT_DB, format: FormatOption = Format.TABLE) -> None:
    """Say what the store holds, and whether it is up to date."""
    store = lexstore.open(db)
    facts = store.info()
    if format != Format.TABLE:
        show(facts, format)
        return
    show(facts.unpivot(variable_name="store", value_name=" "))
    show(store.sql("SELECT kind, name, rows_read, rows_kept, licence FROM sources"), title="Sources")


@app.command()
def sql(
    query: Annotated[str, typer.Argument(help="DuckDB SQL.")],
    write: Annotated[bool, typer.Option("--write", help="Allow the query to change the store.")] = False,
    db: Db = DEFAULT_DB,
    format: FormatOption = Format.TABLE,
    raw: Raw = False,
) -> None:
    """Run a query and print its rows."""
    show(lexstore.Store(db).sql(query, write=write), format, raw)
