"""The account that a build gives of itself."""

from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class BuildSummary:
    sources: pl.DataFrame
    """For each source: `kind`, `name`, `read`, `kept`, `skipped`, and `why` in words."""
    counts: dict[str, int]
    """The rows of the store's main tables."""
    notes: list[str]
