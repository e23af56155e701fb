"""A scorer that the user writes. It gives the qualities of the pairs that `guess` proposes."""

from collections.abc import Callable
from typing import Any, Protocol

import polars as pl

OWN = "own: "
"""Stands before the name of such a scorer in a version's settings."""


class HasScore(Protocol):
    def score(self, candidates: pl.DataFrame) -> Any: ...


OwnScorer = HasScore | Callable[[pl.DataFrame], Any]
"""Takes the columns of `candidates` with `idea_vector`, `left_vector` and `right_vector`, and gives a number a row."""


def saved_name(scorer: str | OwnScorer) -> str:
    return scorer if isinstance(scorer, str) else OWN + getattr(scorer, "__name__", type(scorer).__name__)
