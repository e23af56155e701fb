"""Rows of `vocabulary_diff` as a person reads them."""

import polars as pl

from lexstore.errors import first_few


def readable_changes(changes: pl.DataFrame) -> pl.DataFrame:
    """Ideas that have only been given their first form are summed up in a last row."""
    is_new_form = (pl.col("change") == "other form") & pl.col("old_form").is_null()

    def described(side: str, absent_when: str) -> pl.Expr:
        parts = pl.col(f"{side}_parts").list.join(" + ").fill_null("root")
        with_form = pl.concat_str(parts, pl.format(" ({})", f"{side}_form"), ignore_nulls=True)
        return pl.when(pl.col("change") != absent_when).then(with_form)

    rows = changes.filter(~is_new_form)
    rows = rows.select("idea", "change", before=described("old", "added"), after=described("new", "removed"))
    given = changes.filter(is_new_form)
    if given.is_empty():
        return rows
    ideas = given["idea"].item() if given.height == 1 else f"{given.height:,} ideas"
    examples = first_few((f"{idea} ({form})" for idea, form in given.select("idea", "new_form").rows()), 3)
    return rows.vstack(pl.DataFrame([(ideas, "given a form", None, examples)], rows.schema, orient="row"))
