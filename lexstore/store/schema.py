"""Creates the store's tables, views and macros from sql/, where each file's comments become their COMMENTs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from itertools import takewhile

from duckdb import DuckDBPyConnection as Connection

from lexstore.shipped import SQL

INNER = "_lexstore"
BASE_TABLES = (
    "entries",
    "segmentations",
    "embeddings",
    "edges",
    "definitions",
    "latencies",
    "trials",
    "norms",
    "precedents",
)
"""The public tables that come from the manifest."""

KINDS = {"tables": "TABLE", "inner": "TABLE", "views": "VIEW", "macros": "MACRO"}


@cache
def statement(name: str) -> str:
    """The text of a file under sql/, such as `queries/counts`."""
    return (SQL / f"{name}.sql").read_text("utf-8")


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """For the few statements that take no parameters."""
    return "'" + text.replace("'", "''") + "'"


@dataclass(frozen=True)
class Relation:
    folder: str
    stem: str

    @property
    def name(self) -> str:
        return f"{INNER}.{self.stem}" if self.folder == "inner" else self.stem

    @property
    def text(self) -> str:
        return statement(f"{self.folder}/{self.stem}")

    @property
    def comment(self) -> str:
        opening = takewhile(lambda line: line.startswith("--"), self.text.splitlines())
        return " ".join(line.removeprefix("--").strip() for line in opening)

    @property
    def column_comments(self) -> list[tuple[str, str]]:
        column = r"^ +(\w+) .*?" if KINDS[self.folder] == "TABLE" else r"^.* AS (\w+),?"
        return re.findall(rf"{column} +-- (.+)$", self.text, re.MULTILINE)

    def definition(self, width: int) -> str:
        kind = "MACRO TABLE" if ") AS TABLE" in self.text else KINDS[self.folder]
        comments = [f"COMMENT ON {kind} {self.name} IS {literal(self.comment)};"] + [
            f"COMMENT ON COLUMN {self.name}.{identifier(column)} IS {literal(comment)};"
            for column, comment in self.column_comments
        ]
        return "\n".join([self.text.replace("{width}", str(width)), *comments])


def relations(*folders: str) -> list[Relation]:
    return [Relation(folder, path.stem) for folder in folders for path in sorted((SQL / folder).glob("*.sql"))]


def create_missing_tables(connection: Connection, width: int) -> None:
    connection.execute(f"CREATE SCHEMA IF NOT EXISTS {INNER}")
    listed = connection.execute("SELECT schema_name, table_name FROM duckdb_tables() WHERE NOT temporary")
    present = {f"{schema}.{table}".removeprefix("main.") for schema, table in listed.fetchall()}
    _create(connection, [table for table in relations("tables", "inner") if table.name not in present], width)


def comment_tables(connection: Connection, width: int) -> None:
    """Gives the tables that exist today's comments, as after a migration has added columns."""
    _create(connection, relations("tables", "inner"), width)


def empty_tables(connection: Connection, names: Iterable[str], width: int) -> None:
    """Make the tables anew, since their vectors' width may have changed."""
    for name in names:
        connection.execute(f"DROP TABLE IF EXISTS {name}")
    create_missing_tables(connection, width)


def create_views_and_macros(connection: Connection, width: int) -> None:
    by_name = {relation.name: relation for relation in relations("views", "macros")}
    needs = {
        name: {read or called for read, called in re.findall(r"(?:FROM|JOIN) (\w+)|(\w+)\(", relation.text)}
        for name, relation in by_name.items()
    }
    order = TopologicalSorter({name: sorted(used & by_name.keys() - {name}) for name, used in needs.items()})
    _create(connection, [by_name[name] for name in order.static_order()], width)


def _create(connection: Connection, wanted: list[Relation], width: int) -> None:
    # One transaction, or each comment would wait for the disk.
    connection.execute("\n".join(["BEGIN;", *(relation.definition(width) for relation in wanted), "COMMIT;"]))
