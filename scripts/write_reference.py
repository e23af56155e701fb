"""Writes docs/commands.md from the commands' help, and docs/tables.md from a store's comments.

It also puts the registries' models and scorers into the schemas.
"""

import json
import re
from collections.abc import Iterable
from enum import EnumType
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args, get_type_hints

import typer

import lexstore
from lexstore.cli.app import app
from lexstore.models.registry import EXTRA_MODELS
from lexstore.scoring.registry import SCORERS

ROOT = Path(__file__).parent.parent
ORIGIN = "<!-- Written by scripts/write_reference.py -->"
SHARED_OPTIONS = {"db", "format", "raw"}

COLUMNS = """
    SELECT table_name, list([column_name, replace(data_type, '[1]', '[d]'), comment] ORDER BY column_index) AS columns
    FROM duckdb_columns() WHERE schema_name = 'main' AND NOT internal GROUP BY table_name"""
RELATIONS = f"""
    SELECT kind, table_name, comment, columns
    FROM (
        SELECT 'Tables' AS kind, table_name, comment FROM duckdb_tables()
        UNION ALL SELECT 'Views', view_name, comment FROM duckdb_views()
    )
    JOIN ({COLUMNS}) USING (table_name) ORDER BY kind, table_name"""
MACROS = "SELECT comment FROM duckdb_functions() WHERE NOT internal ORDER BY function_name"


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _choices(hint: object) -> list[str]:
    if isinstance(hint, EnumType):
        return list(hint)
    return [hint] if isinstance(hint, str) else [choice for inner in get_args(hint) for choice in _choices(inner)]


def parameter_row(parameter: typer.core.TyperOption | typer.core.TyperArgument, hint: type) -> str:
    """Not typer's own wording, which changes with its version."""
    if isinstance(parameter, typer.core.TyperArgument):
        usage = parameter.name.upper()
    else:
        choices = "|".join(_choices(hint))
        usage = f"{' / '.join(parameter.opts + parameter.secondary_opts)} {parameter.metavar or choices}".strip()
    has_default = parameter.default not in (None, "") and not isinstance(parameter.default, bool)
    return row(f"`{usage}`", parameter.help + (f" Default: {parameter.default}." if has_default else ""))


def commands() -> str:
    group = typer.main.get_command(app)
    lines = ["# Commands", "", ORIGIN, "", "Rows go to standard output, and progress and notes to standard error."]
    shared = {}
    sections = []
    for name, command in group.commands.items():
        own = []
        for parameter in command.params:
            line = parameter_row(parameter, get_type_hints(command.callback)[parameter.name])
            if parameter.name in SHARED_OPTIONS:
                shared[parameter.name] = line
            else:
                own.append(line)
        sections += ["", f"## {name}", "", command.help]
        sections += ["", row("Option", "Meaning"), "|---|---|", *own] if own else []
    lines += ["Each command takes those of these options that apply to it:", "", row("Option", "Meaning"), "|---|---|"]
    return "\n".join([*lines, *shared.values(), *sections, ""])


def tables() -> str:
    with TemporaryDirectory() as folder:
        store = lexstore.build({}, Path(folder) / "empty.duckdb")
        relations, macros = store.sql(RELATIONS), store.sql(MACROS)["comment"]
    lines = ["# Tables, views and macros", "", ORIGIN, "", "`d` is the width of the store's vectors.", ""]
    lines += ["## Macros", "", row("Macro", "Gives"), "|---|---|"]
    lines += [row(f"`{call})`", gives) for call, gives in (comment.split("): ", 1) for comment in macros)]
    for (kind,), group in relations.group_by("kind", maintain_order=True):
        lines += ["", f"## {kind}"]
        for _, name, comment, columns in group.iter_rows():
            lines += ["", f"### {name}", "", comment, "", row("Column", "Type", "Meaning"), "|---|---|---|"]
            lines += [row(f"`{column}`", sql_type, meaning) for column, sql_type, meaning in columns]
    return "\n".join([*lines, ""])


def schema_with(name: str, key: str, names: Iterable[str]) -> str:
    """The schema as it is, but for the first list of choices under `key`."""
    text = (ROOT / "schemas" / f"{name}.schema.json").read_text("utf-8")
    return re.sub(rf'("{key}": {{.*?"enum": )\[.*?\]', rf"\1{json.dumps(list(names))}", text, count=1, flags=re.DOTALL)


FILES = {
    "docs/commands.md": commands,
    "docs/tables.md": tables,
    "schemas/manifest.schema.json": partial(schema_with, "manifest", "extra", EXTRA_MODELS),
    "schemas/search-settings.schema.json": partial(schema_with, "search-settings", "scorer", SCORERS),
}

if __name__ == "__main__":
    for file, write in FILES.items():
        (ROOT / file).write_text(write(), "utf-8", newline="\n")
