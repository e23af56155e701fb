"""A saved version of a vocabulary."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from lexstore.language.world import MODEL_WRITTEN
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
        return list(with_stand_ins_numbered(map(saved_idea, self.all_rows)))


def stand_in_gloss(*cells: str | None) -> str:
    """A row without a gloss is known by what it does have."""
    return NO_GLOSS + "; ".join(sorted(filter(None, cells)))


def with_stand_ins_numbered(ideas: Iterable[Idea]) -> Iterator[Idea]:
    """Rows without a gloss stay apart even where they say the same."""
    seen = Counter[str]()
    for idea in ideas:
        seen[idea.gloss] += not idea.is_glossed
        yield replace(idea, gloss=f"{idea.gloss} #{seen[idea.gloss]}") if seen[idea.gloss] > 1 else idea


def is_model_written(row: Mapping[str, Any]) -> bool:
    return MODEL_WRITTEN in (row["precedents"] or "").split("; ")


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
        model_written_parts=tuple(row["parts"]) if is_model_written(row) else (),
    )
