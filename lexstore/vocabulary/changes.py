"""Rows of `vocabulary_diff` as a person reads them."""

import polars as pl


def readable_changes(changes: pl.DataFrame) -> pl.DataFrame:
    def described(side: str, absent_when: str) -> pl.Expr:
        parts = pl.col(f"{side}_parts").list.join(" + ").fill_null("root")
        with_form = pl.concat_str(parts, pl.format(" ({})", f"{side}_form"), ignore_nulls=True)
        return pl.when(pl.col("change") != absent_when).then(with_form)

    return changes.select("idea", "change", before=described("old", "added"), after=described("new", "removed"))
