"""A saved version of a vocabulary."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lexstore.vocabulary.idea import NO_GLOSS, SUGGESTED, Idea

USER, GENERATED, FROM_PARTS = "user", "generated", "parts"
"""Where a saved form comes from."""


@dataclass(frozen=True)
class Version:
    about: dict[str, Any]
    """Its row of `vocabulary_versions`, with the settings as a dict."""
    all_rows: list[dict[str, Any]]
    """Its rows of `vocabularies`, in the user's order."""

    @property
    def key(self) -> tuple[str, int]:
        return self.about["name"], self.about["version"]

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """Those that have a gloss."""
        return [row for row in self.all_rows if row["idea"] is not None]

    def ideas(self) -> list[Idea]:
        return [saved_idea(row) for row in self.all_rows]


def stand_in_gloss(*cells: str | None) -> str:
    """A row without a gloss is known by what it does have."""
    return NO_GLOSS + "; ".join(sorted(filter(None, cells)))


def saved_idea(row: Mapping[str, Any]) -> Idea:
    return Idea(
        row["idea"] or stand_in_gloss(row["form"], row["means"], row["pos"], *row["other"].values()),
        row["means"],
        row["pos"],
        None if row["form_origin"] == FROM_PARTS else row["form"],
        tuple(row["parts"]) if row["parts"] else None,
        row["status"] or SUGGESTED,
        row["banned"],
        row["max_uses"],
        row["other"],
        generated=row["form_origin"] == GENERATED,
        rejected_forms=tuple(row["rejected_forms"] or ()),
        settled=row["settled"],
        earlier_word=row["form"],
    )
