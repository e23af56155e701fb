"""Gives a connection's SQL the rules of letter case for the store's language."""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection as Connection

from lexstore.language.case import SMALL_VARIANTS, TOKEN_BREAKS, special_capitals
from lexstore.store.metadata import read_settings
from lexstore.store.schema import literal, statement


def define_case_macros(connection: Connection) -> None:
    lowered = f"lower({_replaced('text', special_capitals(read_settings(connection)['language']))})"
    folded = _replaced(lowered, SMALL_VARIANTS)
    term = _replaced(folded, TOKEN_BREAKS)
    connection.execute(statement("build/case_macros").format(lowered=lowered, folded=folded, term=term))


def _replaced(expression: str, replacements: Mapping[str, str]) -> str:
    for old, new in replacements.items():
        expression = f"replace({expression}, {literal(old)}, {literal(new)})"
    return expression
