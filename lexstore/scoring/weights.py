"""The scorers' weights and relation table: the defaults that ship, with the user's changes."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lexstore.arrays import Floats, Ints
from lexstore.errors import note
from lexstore.language.parts_of_speech import PARTS_OF_SPEECH

RELATION_ROLES = ("trait", "kind", "same", "none")
TRAIT, KIND, SAME, NONE = range(len(RELATION_ROLES))
Weights = Mapping[str, float]


RETIRED = {
    "link", "cosine", "context", "frequency", "renown", "unlisted", "unlisted_renown", "bias", "share", "weaker_cue",
    "stronger_cue",
}  # fmt: skip
"""Saved versions and settings files of 0.1.0 may name these."""


@cache
def _shipped(name: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


def weights_with(changes: Weights) -> Weights:
    if retired := sorted(RETIRED & changes.keys()):
        note(f"{len(retired)} of your weights no longer have an effect, and can be removed: {', '.join(retired)}.")
    return {**_shipped("weights")["chosen"], **_shipped("weights")["fitted"], **changes}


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
        table = _shipped("relations")["relations"]
        other = table["other"] | dict(changes.get("other", {}))
        rows = [table.get(name, other) | dict(changes.get(name, {})) for name in names]
        role = np.array([RELATION_ROLES.index(row["role"]) for row in rows], int)
        strength, rank = (np.array([row[column] for row in rows], np.float32) for column in ("strength", "rank"))
        start, end = (
            np.array([PARTS_OF_SPEECH.index(row.get(end, "")) for row in rows], int) for end in ("start", "end")
        )
        return cls(role, strength, rank, start, end)
