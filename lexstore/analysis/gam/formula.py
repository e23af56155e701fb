"""Reads a formula in mgcv's notation. Its text is only ever matched against the patterns here, and never run."""

import re
from dataclasses import dataclass
from typing import cast

from lexstore.analysis.gam.terms import Basis, Kind, Term, least_knots
from lexstore.errors import LexstoreError

FUNCTIONS = ("log", "log2", "log10", "log1p", "sqrt", "factor")
MOST_CHARACTERS, MOST_KNOTS = 5000, 200

_NAME = r"`[^`]+`|[^\W\d][\w.]*"
_VARIABLE = re.compile(rf"({'|'.join(FUNCTIONS)})\s*\(\s*({_NAME})\s*\)|({_NAME})")
_CALL = re.compile(r"(\w+)\s*\((.*)\)", re.DOTALL)
_OPTION = re.compile(r"(\w+)\s*=\s*(.*)", re.DOTALL)
_GRAMMAR = (
    'A term is a column, s(x), s(x, y), te(x, y), ti(x, y) or s(x, bs = "re"). '
    f"A column may stand in one of {', '.join(FUNCTIONS)}, and needs `backticks` if its name has spaces or signs."
)


@dataclass(frozen=True)
class Variable:
    column: str
    function: str | None = None

    def __str__(self) -> str:
        return f"{self.function}({self.column})" if self.function else self.column


@dataclass(frozen=True)
class Formula:
    response: str | None
    """The text before the ~, if any."""
    terms: tuple[Term, ...]
    variables: dict[str, Variable]
    """What each name in the terms stands for."""


def parse_formula(text: str) -> Formula:
    if len(text) > MOST_CHARACTERS:
        raise LexstoreError(f"The formula has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}.")
    *response, right = _split(text, "~")
    if len(response) > 1:
        raise LexstoreError("The formula has more than one ~.")
    variables: dict[str, Variable] = {}
    terms = [_term(written, variables) for written in _split(right, "+") if written != "1"]
    return Formula(response[0] or None if response else None, tuple(dict.fromkeys(terms)), variables)


def parse_variable(written: str) -> Variable | None:
    found = _VARIABLE.fullmatch(written.strip())
    return Variable((found[2] or found[3]).strip("`"), found[1]) if found else None


def _split(text: str, separator: str) -> list[str]:
    """At each separator that is outside brackets and backticks."""
    pieces, depth = [""], 0
    for token in re.findall(r"`[^`]*`|.", text, re.DOTALL):
        depth += (token == "(") - (token == ")")
        if token == separator and depth == 0:
            pieces.append("")
        else:
            pieces[-1] += token
    return [piece.strip() for piece in pieces]


def _unreadable(written: str, cause: str) -> LexstoreError:
    return LexstoreError(f"The term {written} cannot be read. {cause}")


def _term(written: str, variables: dict[str, Variable]) -> Term:
    if not written:
        raise LexstoreError("The formula lacks a term: it is empty, or has a + with nothing beside it.")
    if written.count("(") != written.count(")") and "`" not in written:
        raise _unreadable(written, "Its brackets do not match.")

    def named(argument: str) -> str:
        variable = parse_variable(argument)
        if variable is None:
            raise _unreadable(written, _GRAMMAR)
        return str(variables.setdefault(str(variable), variable))

    call = _CALL.fullmatch(written)
    if call is None or call[1] not in ("s", "te", "ti"):
        return Term("linear", (named(written),))
    names, options = [], {}
    for argument in _split(call[2], ","):
        if (option := _OPTION.fullmatch(argument)) is None:
            names.append(named(argument))
        elif option[1] not in ("bs", "k") or option[1] in options:
            raise _unreadable(written, f"A smooth takes bs and k, once each, and not this {option[1]}.")
        else:
            options[option[1]] = _values(option[2])
    return _smooth(written, cast(Kind, call[1]), tuple(names), options)


def _values(written: str) -> list[str]:
    """One value, or those of a c(...)."""
    call = _CALL.fullmatch(written)
    return _split(call[2], ",") if call and call[1] == "c" else [written]


def _smooth(written: str, kind: Kind, names: tuple[str, ...], options: dict[str, list[str]]) -> Term:
    if len(set(names)) != len(names) or len(names) not in ((1, 2) if kind == "s" else (2,)):
        raise _unreadable(written, f"{kind}() takes {'one column or ' if kind == 's' else ''}two different columns.")
    allowed = ["cr"] if kind != "s" else ["tp", "cr", "re"] if len(names) == 1 else ["tp"]
    bases = {value.strip("\"'") for value in options.get("bs", allowed[:1])}
    if len(bases) > 1 or not bases <= set(allowed):
        raise _unreadable(written, "Here bs can be " + " or ".join(f'"{basis}"' for basis in allowed) + ".")
    term = Term(kind, names, cast(Basis, bases.pop()))
    if "k" not in options or term.is_random:
        return term
    margins, least = 1 if kind == "s" else 2, least_knots(term)
    knots = [int(value) if re.fullmatch(r"[0-9]{1,9}", value) else 0 for value in options["k"]]
    if len(knots) not in (1, margins) or not all(least <= size <= MOST_KNOTS for size in knots):
        raise _unreadable(written, f"k is a whole number from {least} to {MOST_KNOTS}, or in a tensor c() of two.")
    return Term(kind, names, term.basis, tuple(knots * (margins // len(knots))))
