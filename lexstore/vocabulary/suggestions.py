"""Relates an idea's pairs to the vocabulary as it stands."""

import polars as pl

from lexstore.errors import LexstoreError
from lexstore.language.word_lists import Language
from lexstore.vocabulary.forms import Forms
from lexstore.vocabulary.gloss_index import Glosses
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.pins import all_bans

NEW_ROOTS = 5


def find_idea(typed: str, ideas: list[Idea], language: Language) -> Idea:
    """The idea with that gloss, or else the one that it is short for: `onion` for `the onion`. Or else a new one."""
    if not typed.strip():
        raise LexstoreError("The idea is blank.")
    glosses = Glosses((idea.gloss for idea in ideas), language)
    matches = glosses.fitting(typed)
    if len(matches) > 1:
        raise LexstoreError(glosses.missing(typed))
    return next((idea for idea in ideas if idea.gloss in matches), Idea(typed.strip()))


def best_new_roots(wider: pl.DataFrame, spare: list[str], pairs: pl.DataFrame) -> pl.DataFrame:
    """Each spare root's best pair, where that comes near the best that the list has."""
    new = (pl.when(pl.col(side).is_in(spare)).then(side) for side in ("left_word", "right_word"))
    rows = wider.with_columns(new_root=pl.concat_str(new, separator=", ", ignore_nulls=True))
    rows = rows.filter(pl.col("new_root") != "", pl.col("quality") > 0.75 * max(pairs["quality"], default=0))
    return rows.filter(pl.col("new_root").is_first_distinct()).head(NEW_ROOTS)


def pair_remark(
    idea: Idea, ideas: list[Idea], banned_everywhere: list[tuple[str, ...]], language: Language, forms: Forms
) -> pl.Expr:
    """What the vocabulary as it stands says for or against a pair."""
    users = {frozenset(other.parts): other.gloss for other in ideas if other.parts}
    compounds = {other.gloss for other in ideas if other.parts}
    banned = all_bans(ideas, Glosses((other.gloss for other in ideas), language), banned_everywhere)
    bans = {frozenset(parts) for gloss, parts in banned if gloss in (None, idea.gloss)}

    def remark(row: dict[str, str]) -> str | None:
        pair = frozenset(row.values())
        if pair in bans:
            return "banned"
        if pair in users:
            return "chosen" if users[pair] == idea.gloss else f"the pair of {users[pair]}"
        parts = tuple(row.values())
        faults = [f"{part} is a compound" for part in parts if part in compounds]
        if pattern := forms.forbidden_pattern(parts):
            faults.append(f"{forms.spelled(parts)} breaks the phonology, which forbids {pattern}")
        if reading := forms.other_reading(parts):
            faults.append(f"{forms.spelled(parts)} can be read as {reading}")
        return "; ".join(faults) or None

    return pl.struct("left_word", "right_word").map_elements(remark, pl.String).alias("remark")
