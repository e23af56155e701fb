"""Gathers the commands, and turns errors and warnings into short messages."""

import atexit
import gc
import io
import sys
import warnings
from typing import Annotated, Any

import typer

from lexstore import __version__
from lexstore.cli import (
    demo_command,
    match_command,
    report_command,
    store_commands,
    study_commands,
    suggest_command,
    vocabulary_commands,
)
from lexstore.cli.terminal import say
from lexstore.errors import ON_COMMAND_LINE, LexstoreError, LexstoreWarning

# Plain help text: laying it out with rich would double the time of --help.
app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
for commands in (
    demo_command,
    store_commands,
    vocabulary_commands,
    suggest_command,
    study_commands,
    match_command,
    report_command,
):
    app.add_typer(commands.app)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"lexstore {__version__}")
        raise typer.Exit


@app.callback()
def lexstore(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """A lexicon store on DuckDB: predict the meanings of compound words, and invent guessable ones.

    Start with `lexstore demo`.
    """


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    say(f"Note: {message}")


def main(arguments: list[str] | None = None) -> None:
    gc.set_threshold(20_000)  # At the default, collecting during the imports takes a tenth of a second.
    atexit.register(gc.freeze)  # collecting the libraries' objects on the way out takes a tenth of a second
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Windows would pipe in a code page
    with warnings.catch_warnings():
        warnings.simplefilter("always", LexstoreWarning)
        warnings.showwarning = _show_warning
        outside = ON_COMMAND_LINE.set(True)
        try:
            app(arguments, prog_name="lexstore", windows_expand_args=False)
        except (LexstoreError, OSError) as error:
            say(f"Error: {error}")
            sys.exit(1)
        finally:
            ON_COMMAND_LINE.reset(outside)
