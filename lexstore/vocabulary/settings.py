"""What a search is asked to do. schemas/search-settings.schema.json describes each setting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from lexstore.choices import GlossLanguage, Head, Objective
from lexstore.errors import LexstoreError, option
from lexstore.shipped import check
from lexstore.vocabulary.own_scorer import OWN, OwnScorer

ALTERNATIVES = (("compounds", "roots", "closed_roots"), ("iterations", "seconds"))


@dataclass(frozen=True)
class ScorerSettings:
    """The settings that decide the candidates and their qualities."""

    scorer: str | OwnScorer = "guess"
    head: Head = "right"
    weights: Mapping[str, float] = field(default_factory=dict)
    relations: Mapping[str, Any] = field(default_factory=dict)
    without: Sequence[str] = field(default_factory=list)
    closed_roots: bool = False
    max_parts: int = 2


@dataclass(frozen=True)
class Settings(ScorerSettings):
    gloss_language: GlossLanguage | None = None
    objective: Objective = "net"
    threshold: float = 0.35
    reuse_penalty: float = 0.0005
    compounds: int | str | None = None
    roots: int | None = None
    max_uses: int | None = None
    stability: float = 0.15
    joiner: str = ""
    phonology: Mapping[str, Any] | None = None
    iterations: int | None = None
    seconds: float | None = None
    seed: int = 0

    @property
    def effective_reuse_penalty(self) -> float:
        """Closed roots are there to be used, however often."""
        return 0.0 if self.closed_roots else self.reuse_penalty

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Settings":
        _require_finite(given)
        scorer = given.get("scorer")
        if isinstance(scorer, str) and scorer.startswith(OWN):
            raise LexstoreError(
                f"The vocabulary was scored by your own {scorer.removeprefix(OWN)}, which a store cannot keep. "
                f"Give it again in Python, or give {option('scorer', 'guess')}."
            )
        is_own = callable(getattr(scorer, "score", scorer))
        check({**given, "scorer": "guess"} if is_own else given, "search-settings", "The search settings")
        for group in ALTERNATIVES:
            if len(both := [option(key) for key in group if given.get(key, False) is not False]) > 1:
                raise LexstoreError(f"Give {both[0]} or {both[1]}, not both.")
        return cls(**given)

    @classmethod
    def layered(cls, *layers: Mapping[str, Any]) -> "Settings":
        """Each layer's settings replace the earlier layers' and their alternatives, and its tables add to theirs."""
        merged: dict[str, Any] = {}
        for layer in layers:
            said = {key: value for key, value in layer.items() if value is not None}
            chosen = {key for key, value in said.items() if value is not False}
            replaced = {key for group in ALTERNATIVES if not chosen.isdisjoint(group) for key in group}
            merged = _merged({key: value for key, value in merged.items() if key not in replaced}, said)
        return cls.checked(merged)


def _merged(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, Mapping) and isinstance(later, Mapping):
        return {**earlier, **{key: _merged(earlier.get(key), value) for key, value in later.items()}}
    return later


def settings_among(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a call's arguments that are settings."""
    given = {item.name: arguments[item.name] for item in fields(Settings) if item.name in arguments}
    if (without := given.get("without")) is not None:
        given["without"] = [without] if isinstance(without, str) else list(without)
    return given


def _require_finite(given: Mapping[str, Any], place: str = "") -> None:
    """NaN is neither above nor below a bound, so a schema lets it through."""
    for key, value in given.items():
        if isinstance(value, Mapping):
            _require_finite(value, f"{place}{key}.")
        elif isinstance(value, float | np.floating) and not np.isfinite(value):
            raise LexstoreError(f"The search settings: in {place}{key}, {value} is not a finite number.")
