"""A saved version of a vocabulary."""

from dataclasses import dataclass
from typing import Any

from lexstore.vocabulary.idea import SUGGESTED, Idea


@dataclass(frozen=True)
class Version:
    about: dict[str, Any]
    """Its row of `vocabulary_versions`, with the settings as a dict."""
    rows: list[dict[str, Any]]
    """Its rows of `vocabularies`."""

    def ideas(self) -> list[Idea]:
        return [
            Idea(
                row["idea"],
                row["means"],
                row["pos"],
                None if row["left_word"] else row["form"],
                (row["left_word"], row["right_word"]) if row["left_word"] else None,
                row["status"] or SUGGESTED,
                row["banned"],
                row["max_uses"],
                row["other"],
            )
            for row in self.rows
        ]
