"""Rows of `vocabulary_diff` as a person reads them."""

import polars as pl

from lexstore.errors import first_few


def readable_changes(changes: pl.DataFrame, *kept_columns: str) -> pl.DataFrame:
    """Ideas that have only been given their first form are summed up in a last row."""
    is_new_form = (pl.col("change") == "other form") & pl.col("old_form").is_null()

    def described(side: str, absent_when: str) -> pl.Expr:
        parts = pl.col(f"{side}_parts").list.join(" + ").fill_null("root")
        with_form = pl.concat_str(parts, pl.format(" ({})", f"{side}_form"), ignore_nulls=True)
        is_there = pl.col("change") != absent_when
        return pl.when(change="renamed").then(f"{side}_idea").when(is_there).then(with_form)

    rows = _with_renamings(changes.filter(~is_new_form))
    before, after = described("old", "added"), described("new", "removed")
    rows = rows.select("idea", "change", *kept_columns, before=before, after=after)
    given = changes.filter(is_new_form)
    if given.is_empty():
        return rows
    ideas = given["idea"].item() if given.height == 1 else f"{given.height:,} ideas"
    examples = first_few((f"{idea} ({form})" for idea, form in given.select("idea", "new_form").rows()), 3)
    summary = pl.DataFrame({"idea": ideas, "change": "given a form", "after": examples})
    return pl.concat([rows, summary], how="diagonal")


def _with_renamings(changes: pl.DataFrame) -> pl.DataFrame:
    """A word that has gone under one gloss and come under another is one change, and none to its compounds."""
    gone = changes.filter(change="removed").filter(pl.col("old_form").is_unique())
    come = changes.filter(change="added").filter(pl.col("new_form").is_unique())
    renamed = dict(gone.join(come, left_on="old_form", right_on="new_form").select("idea", "idea_right").rows())
    idea, old_parts = pl.col("idea"), pl.col("old_parts").list.eval(pl.element().replace(renamed))
    only_follows = (old_parts == pl.col("new_parts")) & (old_parts != pl.col("old_parts"))
    is_same_word = only_follows.fill_null(False) & pl.col("old_form").eq_missing(pl.col("new_form"))
    return changes.filter(~idea.is_in(list(renamed.values())), ~is_same_word).with_columns(
        change=pl.when(idea.is_in(list(renamed))).then(pl.lit("renamed")).otherwise("change"),
        old_idea=idea,
        new_idea=idea.replace(renamed),
    )
