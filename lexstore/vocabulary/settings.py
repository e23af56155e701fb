"""What a search is asked to do. schemas/search-settings.schema.json describes each setting."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from lexstore.choices import Head, Objective
from lexstore.errors import LexstoreError
from lexstore.shipped import check

ALTERNATIVES = (("compounds", "roots"), ("iterations", "seconds"))


@dataclass(frozen=True)
class ScorerSettings:
    """The settings that decide the candidates and their qualities."""

    scorer: str = "guess"
    head: Head = "right"
    weights: Mapping[str, float] = field(default_factory=dict)
    relations: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Settings(ScorerSettings):
    objective: Objective = "net"
    threshold: float = 0.35
    reuse_penalty: float = 0.002
    compounds: int | str | None = None
    roots: int | None = None
    max_uses: int | None = None
    stability: float = 0.15
    joiner: str = ""
    iterations: int | None = None
    seconds: float | None = None
    seed: int = 0

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Settings":
        _require_finite(given)
        check(given, "search-settings", "The search settings")
        for one, other in ALTERNATIVES:
            if one in given and other in given:
                raise LexstoreError(f"Give {one} or {other}, not both.")
        return cls(**given)

    @classmethod
    def layered(cls, *layers: Mapping[str, Any]) -> "Settings":
        """Each layer's settings replace the earlier layers', and so do their alternatives. None says nothing."""
        merged: dict[str, Any] = {}
        for layer in layers:
            said = {key: value for key, value in layer.items() if value is not None}
            replaced = {key for group in ALTERNATIVES if said.keys() & group for key in group}
            merged = {key: value for key, value in merged.items() if key not in replaced} | said
        return cls.checked(merged)


def settings_among(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a call's arguments that are settings."""
    return {item.name: arguments[item.name] for item in fields(Settings) if item.name in arguments}


def _require_finite(given: Mapping[str, Any], place: str = "") -> None:
    """NaN is neither above nor below a bound, so a schema lets it through."""
    for key, value in given.items():
        if isinstance(value, Mapping):
            _require_finite(value, f"{place}{key}.")
        elif isinstance(value, float | np.floating) and not np.isfinite(value):
            raise LexstoreError(f"The search settings: in {place}{key}, {value} is not a finite number.")
