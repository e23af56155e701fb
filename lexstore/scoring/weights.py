"""The scorers' weights and relation table: the defaults in data/settings.toml, with the user's changes."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lexstore.arrays import Floats, Ints
from lexstore.language.word_lists import PARTS_OF_SPEECH

ROLES = ("trait", "kind", "same", "none")
TRAIT, KIND, SAME, NONE = range(len(ROLES))
Weights = Mapping[str, float]


@cache
def defaults() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("settings.toml").read_text("utf-8"))


def weights_with(changes: Weights) -> Weights:
    return {**defaults()["weights"], **changes}


@dataclass(frozen=True)
class Relations:
    """The table's columns, with one row for each relation asked for."""

    role: Ints
    strength: Floats
    rank: Floats
    start: Ints
    end: Ints

    @classmethod
    def of(cls, names: Sequence[str], changes: Mapping[str, Any]) -> "Relations":
        table = defaults()["relations"]
        other = table["other"] | dict(changes.get("other", {}))
        rows = [table.get(name, other) | dict(changes.get(name, {})) for name in names]
        role = np.array([ROLES.index(row["role"]) for row in rows], int)
        strength, rank = (np.array([row[column] for row in rows], np.float32) for column in ("strength", "rank"))
        start, end = (
            np.array([PARTS_OF_SPEECH.index(row.get(end, "")) for row in rows], int) for end in ("start", "end")
        )
        return cls(role, strength, rank, start, end)
