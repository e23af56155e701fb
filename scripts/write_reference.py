"""Writes the manual's reference from the commands' help, a store's comments, and the API's signatures and docstrings.

It also puts the registries' models and scorers into the schemas.
"""

import ast
import inspect
import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import is_dataclass
from enum import EnumType
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, get_args, get_origin, get_type_hints

import typer

import lexstore
import lexstore.api
from lexstore.cli.app import app
from lexstore.models.registry import EXTRA_MODELS
from lexstore.scoring.registry import SCORERS

ROOT = Path(__file__).parent.parent
ORIGIN = "<!-- Written by scripts/write_reference.py -->"
END_OF_TOUR = "<!-- From here on, written by scripts/write_reference.py -->"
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


def _definition(value: Callable) -> ast.FunctionDef | ast.ClassDef:
    """Annotations are read from the source, where aliases have their short names and fields have docstrings."""
    return ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]


def _type_text(annotation: ast.expr) -> str:
    """The annotation as it is written, with each `Literal` alias replaced by its choices."""

    def spelled_out(name: re.Match) -> str:
        alias = getattr(lexstore.api, name[0], None)
        return " | ".join(map(repr, get_args(alias))) if get_origin(alias) is Literal else name[0]

    text = annotation.value if isinstance(annotation, ast.Constant) and annotation.value else ast.unparse(annotation)
    return f"`{re.sub(r'[A-Za-z]+', spelled_out, text)}`"


def function_section(name: str, function: Callable) -> list[str]:
    definition = _definition(function)
    summary, _, described = inspect.getdoc(function).partition("\n\nArgs:\n")
    meanings = dict(re.findall(r"^ {4}(\w+): (.*(?:\n {8}.*)*)", described, re.MULTILINE))
    annotations = {node.arg: node.annotation for node in ast.walk(definition.args) if isinstance(node, ast.arg)}
    call, rows = [], []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.name == "self":
            continue
        default = getattr(parameter.default, "__name__", repr(parameter.default))
        stars = "**" if parameter.kind is parameter.VAR_KEYWORD else ""
        usage = stars + parameter.name + ("" if parameter.default is parameter.empty else f"={default}")
        if parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD):
            call += [] if "..." in call else ["..."]
        else:
            call.append(parameter.name)
        meaning = " ".join(meanings[parameter.name].split())
        rows.append(row(f"`{usage}`", _type_text(annotations[parameter.name]), meaning))
    lines = ["", f"### {name}", "", f"`{name}({', '.join(call)})` → {_type_text(definition.returns)}", "", summary]
    return [*lines, "", row("Parameter", "Type", "Meaning"), "|---|---|---|", *rows] if rows else lines


def member_rows(result: type) -> Iterator[str]:
    """The fields and properties, and the methods of the classes that exist only to be results."""
    body = _definition(result).body
    for node, following in zip(body, [*body[1:], None], strict=True):
        if isinstance(node, ast.AnnAssign):
            meaning = following.value.value if isinstance(following, ast.Expr) else ""
            yield row(f"`{node.target.id}`", _type_text(node.annotation), " ".join(meaning.split()))
        elif isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            is_property = isinstance(getattr(result, node.name), property)
            if is_property or result.__module__ == "lexstore.results":
                parameters = "" if is_property else f"({', '.join(arg.arg for arg in node.args.args[1:])})"
                meaning = " ".join((ast.get_docstring(node) or "").split())
                yield row(f"`{node.name}{parameters}`", _type_text(node.returns), meaning)


def api() -> str:
    """The page's tour as it is, and then the reference."""
    tour = (ROOT / "docs" / "api.md").read_text("utf-8").partition(END_OF_TOUR)[0]
    exported = {name: getattr(lexstore, name) for name in lexstore.__all__}
    lines = [tour + END_OF_TOUR, "", "## Functions", "", "In a call, `...` stands for parameters that must be named."]
    for name, value in exported.items():
        if inspect.isfunction(value):
            lines += function_section(f"lexstore.{name}", value)
    lines += ["", "## Store", "", inspect.getdoc(lexstore.Store)]
    for name, method in vars(lexstore.Store).items():
        if not name.startswith("_"):
            lines += function_section(f"Store.{name}", method)
    lines += ["", "## Results"]
    for name, value in exported.items():
        if is_dataclass(value):
            lines += ["", f"### {name}", "", row("Member", "Type", "Meaning"), "|---|---|---|", *member_rows(value)]
    lines += ["", "## Errors and warnings", "", row("Class", "Derives from", "Meaning"), "|---|---|---|"]
    for name, value in exported.items():
        if inspect.isclass(value) and issubclass(value, Exception):
            lines.append(row(f"`{name}`", f"`{value.__base__.__name__}`", inspect.getdoc(value)))
    return "\n".join([*lines, ""])


def schema_with(name: str, key: str, names: Iterable[str]) -> str:
    """The schema as it is, but for the first list of choices under `key`."""
    text = (ROOT / "schemas" / f"{name}.schema.json").read_text("utf-8")
    return re.sub(rf'("{key}": {{.*?"enum": )\[.*?\]', rf"\1{json.dumps(list(names))}", text, count=1, flags=re.DOTALL)


FILES = {
    "docs/api.md": api,
    "docs/commands.md": commands,
    "docs/tables.md": tables,
    "schemas/manifest.schema.json": partial(schema_with, "manifest", "extra", EXTRA_MODELS),
    "schemas/search-settings.schema.json": partial(schema_with, "search-settings", "scorer", SCORERS),
}

if __name__ == "__main__":
    for file, write in FILES.items():
        (ROOT / file).write_text(write(), "utf-8", newline="\n")
