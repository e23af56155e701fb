"""Turns ideas, their pool and the settings into the arrays that the engine takes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexstore.errors import LexstoreError
from lexstore.search.problem import Goal, Pool
from lexstore.vocabulary.forms import Forms
from lexstore.vocabulary.idea import COMPOUND, SUGGESTED, Idea
from lexstore.vocabulary.pins import Ban
from lexstore.vocabulary.settings import Settings

WORDS = ("idea", "left_word", "right_word")
RATIO_SHARE = "30%"


@dataclass(frozen=True)
class SearchProblem:
    rows: pl.DataFrame
    """The candidates that the engine may choose from, in the order of the pool's arrays."""
    pool: Pool
    goal: Goal


def compound_bounds(ideas: Sequence[Idea], settings: Settings) -> tuple[int, int | None]:
    """The least and the most compounds to make."""
    asked = settings.compounds
    if settings.roots is not None:
        least = max(len(ideas) - settings.roots, 0)
    elif asked is None and settings.objective == "net":
        return 0, None
    else:
        wanted = str(RATIO_SHARE if asked is None else asked)
        least = round(len(ideas) * float(wanted[:-1]) / 100) if wanted.endswith("%") else int(wanted)
    pinned = sum(idea.pinned_parts is not None for idea in ideas)
    if asked is not None and pinned > least:
        raise LexstoreError(f"{pinned:,} compounds are pinned, which is more than the {least:,} asked for.")
    least = max(least, pinned)
    return least, None if asked is None and settings.objective == "net" else least


def search_problem(ideas: Sequence[Idea], rows: pl.DataFrame, bans: Sequence[Ban], settings: Settings) -> SearchProblem:
    """`rows` has `idea, left_word, right_word, quality`, and all its words are glosses of `ideas`."""
    rows = _allowed(_with_choices(rows, ideas, settings.threshold), ideas, bans, settings.joiner)
    gloss = pl.Enum([idea.gloss for idea in ideas])
    idea, left, right = (rows[name].cast(gloss).to_physical().cast(pl.Int64).to_numpy() for name in WORDS)
    quality = rows["quality"].to_numpy()

    status = np.array([idea.status or "" for idea in ideas])[idea]
    was_root = np.array([idea.status == SUGGESTED and not idea.parts for idea in ideas])[idea]
    kept = rows["earlier"].to_numpy()
    scale = max(float(np.ptp(quality)), float(np.abs(quality).max())) if len(quality) else 1.0
    bonus = scale * (settings.stability * (kept.astype(float) - was_root) + (status == COMPOUND))

    caps = [settings.max_uses if idea.max_uses is None else idea.max_uses for idea in ideas]
    max_uses = np.array([len(ideas) if cap is None else min(cap, len(ideas)) for cap in caps])
    least, most = (bound and min(bound, len(ideas)) for bound in compound_bounds(ideas, settings))
    goal = Goal(
        settings.objective,
        settings.threshold,
        settings.reuse_penalty,
        least or 0,
        most,
        max_uses if any(cap is not None for cap in caps) else None,
        pinned=np.flatnonzero(rows["pinned"].to_numpy()),
        bonus=bonus if bonus.any() else None,
        start=np.flatnonzero(kept),
    )
    return SearchProblem(rows, Pool(idea, left, right, quality, len(ideas)), goal)


def _with_choices(rows: pl.DataFrame, ideas: Sequence[Idea], threshold: float) -> pl.DataFrame:
    """Marks the pinned and the earlier pairs. A pin that the pool lacks neither gains nor loses under `net`."""
    chosen = pl.DataFrame(
        [(idea.gloss, *idea.parts, idea.pinned_parts is not None) for idea in ideas if idea.parts],
        {**dict.fromkeys(WORDS, pl.String), "pinned": pl.Boolean},
        orient="row",
    )
    return (
        rows.select(*WORDS, pl.col("quality").cast(pl.Float64))
        .join(chosen, WORDS, "full", coalesce=True)
        .with_columns(earlier=pl.col("pinned").is_not_null(), pinned=pl.col("pinned").fill_null(False))
        .filter(pl.col("quality").is_not_null() | pl.col("pinned"))
        .with_columns(pl.col("quality").fill_null(threshold))
        .sort(WORDS)
    )


def _allowed(rows: pl.DataFrame, ideas: Sequence[Idea], bans: Sequence[Ban], joiner: str) -> pl.DataFrame:
    settled = pl.Series([idea.gloss for idea in ideas if idea.stays_root or idea.pinned_parts], dtype=pl.String)
    free = rows.filter(~pl.col("idea").is_in(settled.implode()))

    forms = Forms(ideas, joiner)
    formed = pl.col(WORDS[1:]).is_in(pl.Series(list(forms.of), dtype=pl.String).implode())
    spelled = free.select(WORDS[1:]).filter(pl.all_horizontal(formed)).unique().iter_rows()
    misleading = [(None, *pair) for pair in spelled if forms.other_reading(*pair)]
    ruled_out = pl.DataFrame(
        [*bans, *((gloss, right, left) for gloss, left, right in bans), *misleading],
        dict.fromkeys(WORDS, pl.String),
        orient="row",
    )
    free = free.join(ruled_out, WORDS, "anti", maintain_order="left")
    free = free.join(ruled_out.filter(pl.col("idea").is_null()), WORDS[1:], "anti", maintain_order="left")
    return pl.concat([rows.filter("pinned"), free])
