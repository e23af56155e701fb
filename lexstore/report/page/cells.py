"""Turns frames into the cells of tables: as text for the page, and as data for its script."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

import polars as pl

from lexstore.report.page.blocks import Detail, Listing
from lexstore.report.page.wording import VALUES, heading

COUNTS = ("n", "median_rank", "held_out_rank")
"""Means or medians of counts, whose fractions say nothing."""
PERCENTAGES = ("accuracy", "sd", "top10", "novel_accuracy", "difference", "low", "high", "hermit_share")
TENTHS = ("aic", "delta_aic", "edf", "importance", "mean_left_size", "mean_right_size", "median_smaller_size")


@dataclass(frozen=True)
class ColumnFormat:
    name: str
    heading: str
    kind: str
    """`text`, `number`, or `words` for a list of words that are links."""
    digits: int

    @classmethod
    def of(cls, column: pl.Series) -> "ColumnFormat":
        kind = "words" if column.dtype == pl.List else "number" if column.dtype.is_numeric() else "text"
        return cls(column.name, heading(column.name), kind, _digits(column))

    def text(self, value: Any) -> str:
        if value is None:
            return ""
        if self.kind != "number":
            return VALUES.get(self.name, {}).get(value, str(value))
        written = f"{value:.1%}" if self.name in PERCENTAGES else f"{value:,.{self.digits}f}"
        return written.replace("-", "−")


def _digits(column: pl.Series) -> int:
    if not column.dtype.is_float() or column.name in COUNTS:
        return 0
    if column.name == "frequency":
        return 0 if (column == column.round()).all() else 2
    if column.name in ("estimate", "se"):  # A slope is in its variable's units, so it can be tiny.
        return 6
    return 1 if column.name in TENTHS else 3


def formats(rows: pl.DataFrame) -> list[ColumnFormat]:
    return [ColumnFormat.of(column) for column in rows]


def listing_data(listing: Listing) -> dict[str, Any]:
    keys = listing.rows.to_series().to_list()
    columns, rows = _encoded(listing.rows)
    return {"columns": columns, "rows": rows.rows(), "details": [_detail_data(each, keys) for each in listing.details]}


def _detail_data(detail: Detail, keys: list[str]) -> dict[str, Any]:
    """Its rows for each row of the listing."""
    columns, rows = _encoded(detail.rows.drop(detail.rows.columns[0]))
    by_key = defaultdict(list)
    for key, row in zip(detail.rows.to_series(), rows.iter_rows(), strict=True):
        by_key[key].append(row)
    return {
        "title": detail.title,
        "asFacts": detail.as_facts,
        "columns": columns,
        "rows": [by_key[key] for key in keys],
    }


def _encoded(rows: pl.DataFrame) -> tuple[list[dict[str, Any]], pl.DataFrame]:
    """To keep the page small, a number loses its point, and text that repeats stands as its place in `levels`."""
    columns, encoded = [], []
    for column, shown in zip(rows, formats(rows), strict=True):
        levels = None
        if column.dtype.is_float():
            column = (column * 10**shown.digits).round().cast(pl.Int64, strict=False)
        elif column.dtype == pl.String and column.drop_nulls().is_duplicated().any():
            levels = column.drop_nulls().unique().sort().to_list()
            column = column.cast(pl.Enum(levels)).to_physical()
        columns.append(asdict(shown) | {"levels": levels})
        encoded.append(column)
    return columns, pl.DataFrame(encoded)
