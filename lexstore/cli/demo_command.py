"""A first tour, on the English starter."""

from pathlib import Path

import typer

import lexstore
from lexstore.cli.options import Db, Format, FormatOption
from lexstore.cli.terminal import command, escape_controls, progress_bar, say, show
from lexstore.cli.vocabulary_commands import show_compounds, summary
from lexstore.errors import LexstoreError

app = typer.Typer()
NAME = "demo"
NEXT_QUERY = "FROM nearest(cam('snow', 'house'))"


@app.command()
def demo(db: Db = Path("demo.duckdb"), format: FormatOption = Format.TABLE) -> None:
    """Build the English starter, test the models on it, and make a vocabulary. Needs no network."""
    if db.exists():
        _require_starter(lexstore.open(db))
    with progress_bar() as progress:
        store = lexstore.build(db=db, starter="english", progress=progress)
        accuracy = store.evaluate(progress=progress).accuracy.filter(part="test")
        result = store.search(name=NAME, phonology="woodland", progress=progress)
    if format != Format.TABLE:
        show(result.vocabulary, format)
        say(summary(result))
        return
    show(
        accuracy.select("model", "accuracy", "top10"),
        title=f"How often a model picks an unseen compound out of {accuracy['rivals'][0]:,}, from its parts alone",
    )
    show_compounds(result)
    next_steps = (
        command("sql", NEXT_QUERY, db=db),
        command("suggest", "library", db=db),
        command("export", NAME, "--output", "demo.xlsx", db=db),
        command("export", NAME, "--output", "dictionary.html", db=db),
        command("report", "--output", "demo.html", db=db),
    )
    print(escape_controls("\n  ".join([f"\n{summary(result)}\n\nTry next:", *next_steps])))


def _require_starter(store: "lexstore.Store") -> None:
    """The demo rebuilds its store, which must not cost anyone the sources of their own."""
    paths = [Path(path or "") for path in store.sql("SELECT path FROM sources")["path"]]
    if not all(path.parts[-3:-1] == ("starter", "en") for path in paths):
        raise LexstoreError(f"{store.path} was built from other sources, and was left as it is. Name another --db.")
