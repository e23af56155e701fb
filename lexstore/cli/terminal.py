"""Prints rows to standard output, and messages and progress to standard error. Users' words stay text."""

import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexstore.cli.options import DEFAULT_DB, Format
from lexstore.progress import Progress
from lexstore.shell import command_line

if TYPE_CHECKING:
    import polars as pl

CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
TABLE_ROWS = 200
CSV_ROWS_AT_ONCE = 20_000
LIST_ITEMS = 6


def escape_controls(text: str) -> str:
    """Control characters as escapes, so that no word can steer the terminal."""
    return CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(message: str) -> None:
    print(escape_controls(message), file=sys.stderr)


def command(*arguments: object, db: Path) -> str:
    """A command to suggest, as the user can paste it."""
    started_by_path = Path(sys.argv[0]).stem == "lexstore" and not shutil.which("lexstore")
    program = sys.argv[0] if started_by_path else "lexstore"
    return command_line(program, *arguments, *(("--db", db) if db != DEFAULT_DB else ()))


def show(rows: "pl.DataFrame", format: Format = Format.TABLE, raw: bool = False, title: str | None = None) -> None:
    from lexstore.formatting import as_csv, as_json

    if format == Format.TABLE:
        _show_table(rows, title)
        return
    # A long CSV goes out in parts, as its text would take several times the memory of its rows.
    starts = range(0, rows.height or 1, CSV_ROWS_AT_ONCE)
    csv_parts = (as_csv(rows.slice(start, CSV_ROWS_AT_ONCE), raw, header=not start) for start in starts)
    for text in [as_json(rows) + "\n"] if format == Format.JSON else csv_parts:
        sys.stdout.write(escape_controls(text) if sys.stdout.isatty() else text)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return (
            f"{value:.2f}".removesuffix(".00")
            if abs(value) >= 100
            else f"{value:.4f}"
            if abs(value) >= 1e-3
            else f"{value:.2g}"
        )
    if isinstance(value, list):
        rest = [f"... {len(value)} in all"] if len(value) > LIST_ITEMS + 4 else []
        return ", ".join([*map(_cell, value[:LIST_ITEMS] if rest else value), *rest])
    if isinstance(value, dict):
        return ", ".join(f"{_cell(key)}: {_cell(item)}" for key, item in value.items())
    return "" if value is None else escape_controls(str(value))


def _show_table(rows: "pl.DataFrame", title: str | None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not rows.width:
        return
    on_screen = sys.stdout.isatty()
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, dtype in rows.schema.items():
        table.add_column(
            Text(escape_controls(name)), justify="right" if dtype.is_numeric() else "left", overflow="fold"
        )
    for row in rows.head(TABLE_ROWS).iter_rows():
        table.add_row(*(Text(_cell(value)) for value in row))
    console = Console(width=None if on_screen else 200)
    if title:
        console.print(Text(f"\n{escape_controls(title)}", "bold"))
    console.print(table)
    if rows.height > TABLE_ROWS:
        say(f"The first {TABLE_ROWS} of {rows.height:,} rows. --format csv or json gives all.")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere, a line for each stage."""
    if not sys.stderr.isatty():
        seen: set[str] = set()

        def announce(stage: str, done: float | None, detail: str) -> None:
            if stage not in seen:
                seen.add(stage)
                say(stage)

        yield announce
        return

    from rich import progress
    from rich.console import Console

    stage_column, detail_column = (
        progress.TextColumn(text, markup=False) for text in ("{task.description}", "{task.fields[detail]}")
    )
    columns = stage_column, progress.BarColumn(), progress.TimeElapsedColumn(), detail_column
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:

        def update(stage: str, done: float | None, detail: str) -> None:
            stage = escape_controls(stage)
            if not bar.tasks or bar.tasks[0].description != stage:
                for finished in bar.task_ids:
                    bar.remove_task(finished)
                bar.add_task(stage, total=None if done is None else 1, detail="")
            bar.update(bar.task_ids[0], completed=done, detail=escape_controls(detail))

        yield update
