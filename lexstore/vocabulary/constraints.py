"""Turns ideas, their pool and the settings into the arrays that the engine takes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexstore.errors import LexstoreError, counted
from lexstore.search.problem import Goal, Pool
from lexstore.vocabulary.forms import Forms
from lexstore.vocabulary.idea import COMPOUND, SUGGESTED, Idea
from lexstore.vocabulary.pins import Ban
from lexstore.vocabulary.settings import Settings
from lexstore.vocabulary.structure import first_meanings

WORDS = ("idea", "left_word", "right_word")
RATIO_SHARE = "30%"
ASKED_PRIORITY = 3


@dataclass(frozen=True)
class SearchProblem:
    rows: pl.DataFrame
    """The candidates that the engine may choose from, in the order of the pool's arrays."""
    pool: Pool
    goal: Goal


def compound_bounds(ideas: Sequence[Idea], settings: Settings) -> tuple[int, int | None]:
    """The least and the most compounds to make."""
    asked, glossed = settings.compounds, sum(idea.is_glossed for idea in ideas)
    if settings.closed_roots:
        return sum(not idea.stays_root for idea in ideas), None
    if settings.roots is not None:
        least = max(glossed - len(first_meanings(ideas)) - settings.roots, 0)
    elif asked is None and settings.objective == "net":
        return 0, None
    else:
        wanted = str(RATIO_SHARE if asked is None else asked)
        least = round(glossed * float(wanted[:-1]) / 100) if wanted.endswith("%") else int(wanted)
    pinned = sum(idea.pinned_parts is not None for idea in ideas)
    if asked is not None and pinned > least:
        count = counted(pinned, "compound is", "compounds are")
        raise LexstoreError(f"{count} pinned, which is more than the {least:,} asked for.")
    least = max(least, pinned)
    return least, None if asked is None and settings.objective == "net" else least


def use_caps(ideas: Sequence[Idea], settings: Settings) -> dict[str, int]:
    """The most compounds that each capped idea may be a part of. A root's meanings share their lowest cap."""
    first, caps = first_meanings(ideas), dict[str, int]()
    for idea in ideas:
        if (cap := settings.max_uses if idea.max_uses is None else idea.max_uses) is not None:
            root = first.get(idea.gloss, idea.gloss)
            caps[root] = min(cap, caps.get(root, cap))
    return caps


def allowed_rows(ideas: Sequence[Idea], rows: pl.DataFrame, bans: Sequence[Ban], settings: Settings) -> pl.DataFrame:
    """The candidates that the user's decisions leave, with the fixed pairs as `pinned` and each row's `bonus`.

    `rows` has `idea, left_word, right_word, quality`, and all its words are glosses of `ideas`.
    """
    rows = _allowed(_with_choices(rows, ideas, settings.threshold), ideas, bans, settings)
    quality = rows["quality"].to_numpy()
    scale = max(float(np.ptp(quality)), float(np.abs(quality).max())) if len(quality) else 1.0
    was_root = _among("idea", [idea.gloss for idea in ideas if idea.status == SUGGESTED and not idea.parts])
    is_asked = _among("idea", [idea.gloss for idea in ideas if idea.status == COMPOUND])
    stability = settings.stability * (pl.col("earlier").cast(pl.Float64) - was_root.cast(pl.Float64))
    # An idea that is asked for takes its best pair even from ideas that would like its parts as compounds.
    priority = is_asked * (scale + ASKED_PRIORITY * (pl.col("quality") - quality.min(initial=0)))
    return _sparing_the_asked(rows.with_columns(bonus=scale * stability + priority), is_asked, settings)


def _sparing_the_asked(rows: pl.DataFrame, is_asked: pl.Expr, settings: Settings) -> pl.DataFrame:
    """An idea that is asked for as a compound, and has a pair, is not free for other ideas to take as a root."""
    if settings.max_parts > 2:
        return rows
    asked = rows.filter(is_asked)["idea"].unique().to_list()
    return rows.filter(is_asked | pl.col("pinned") | ~(_among("left_word", asked) | _among("right_word", asked)))


def search_problem(ideas: Sequence[Idea], allowed: pl.DataFrame, settings: Settings) -> SearchProblem:
    """The choice among words of two roots. The fixed words that the engine cannot hold only narrow it."""
    first = first_meanings(ideas)
    beyond = _beyond_the_engine(ideas, settings)
    rows = _of_two_roots(allowed, ideas, beyond, settings)
    gloss = pl.Enum([idea.gloss for idea in ideas])
    ids = (rows[name].replace(first).cast(gloss).to_physical().cast(pl.Int64).to_numpy() for name in WORDS)
    idea, left, right = ids

    caps = use_caps(ideas, settings)
    spent = Counter(first.get(part, part) for word in beyond for part in set(word.parts or ()))
    max_uses = np.array([min(caps.get(one.gloss, len(ideas)) - spent[one.gloss], len(ideas)) for one in ideas])
    least, most = (bound and min(max(bound - len(beyond), 0), len(ideas)) for bound in compound_bounds(ideas, settings))
    bonus = rows["bonus"].to_numpy()
    goal = Goal(
        settings.objective,
        settings.threshold,
        settings.effective_reuse_penalty,
        least or 0,
        most,
        max_uses.clip(0) if caps else None,
        pinned=np.flatnonzero(rows["pinned"].to_numpy()),
        bonus=bonus if bonus.any() else None,
        start=np.flatnonzero(rows["earlier"].to_numpy()),
    )
    return SearchProblem(rows, Pool(idea, left, right, rows["quality"].to_numpy(), len(ideas)), goal)


def _among(column: str, glosses: Sequence[str]) -> pl.Expr:
    return pl.col(column).is_in(pl.Series(glosses, dtype=pl.String).implode())


def _unordered_pair(first: dict[str, str]) -> pl.Expr:
    sides = [pl.col(side).replace(first) for side in WORDS[1:]]
    return pl.struct(low=pl.min_horizontal(sides), high=pl.max_horizontal(sides))


def _beyond_the_engine(ideas: Sequence[Idea], settings: Settings) -> list[Idea]:
    """The fixed compounds that are not of two different roots, or whose pair an earlier one has."""
    first = first_meanings(ideas)
    roots = {idea.gloss for idea in ideas if (idea.stays_root if settings.closed_roots else not idea.fixed_parts)}
    owners: dict[frozenset[str], str] = {}
    beyond = []
    for idea in ideas:
        if parts := idea.fixed_parts:
            pair = frozenset(first.get(part, part) for part in parts)
            is_plain = len(parts) == len(pair) == 2 and roots.issuperset(parts)
            if not is_plain or owners.setdefault(pair, idea.gloss) != idea.gloss:
                beyond.append(idea)
    return beyond


def _of_two_roots(
    rows: pl.DataFrame, ideas: Sequence[Idea], beyond: Sequence[Idea], settings: Settings
) -> pl.DataFrame:
    first = first_meanings(ideas)
    if settings.closed_roots:
        no_parts, held = [idea.gloss for idea in ideas if not idea.stays_root], []
    else:
        no_parts, held = [idea.gloss for idea in beyond], [part for idea in beyond for part in idea.parts or ()]
    pairs = [idea.parts for idea in beyond if idea.parts and len(idea.parts) == 2]
    taken = pl.DataFrame(pairs, dict.fromkeys(WORDS[1:], pl.String), orient="row").select(pair=_unordered_pair(first))
    rows = rows.filter(
        ~_among("idea", [idea.gloss for idea in beyond]), *(~_among(side, no_parts) for side in WORDS[1:])
    )
    free = rows.filter(~pl.col("pinned"), ~_among("idea", held)).with_columns(pair=_unordered_pair(first))
    free = free.join(taken, "pair", "anti", maintain_order="left")
    if first:
        free = free.sort(pl.col("quality") + pl.col("bonus"), descending=True, maintain_order=True)
        free = free.unique(["idea", "pair"], keep="first", maintain_order=True)
    return pl.concat([rows.filter("pinned"), free.drop("pair")])


def _with_choices(rows: pl.DataFrame, ideas: Sequence[Idea], threshold: float) -> pl.DataFrame:
    """Marks the fixed and the earlier pairs. A fixed pair that the pool lacks neither gains nor loses under `net`."""
    chosen = pl.DataFrame(
        [(idea.gloss, *idea.parts, idea.is_fixed) for idea in ideas if idea.parts and len(idea.parts) == 2],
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


def _allowed(rows: pl.DataFrame, ideas: Sequence[Idea], bans: Sequence[Ban], settings: Settings) -> pl.DataFrame:
    left, right = (pl.col(side).replace(first_meanings(ideas)) for side in WORDS[1:])
    free = rows.filter(~_among("idea", [idea.gloss for idea in ideas if idea.is_fixed]), left != right)

    forms = Forms([idea if idea.is_fixed else idea.with_parts(None) for idea in ideas], settings)
    formed = (_among(side, list(forms.words)) for side in WORDS[1:])
    spelled = free.select(WORDS[1:]).filter(*formed).unique().iter_rows()
    misleading = [(None, *pair) for pair in spelled if forms.is_faulty(forms.stems_of(pair))]
    banned = [(gloss, *order) for gloss, parts in bans if len(parts) == 2 for order in (parts, parts[::-1])]
    ruled_out = pl.DataFrame([*banned, *misleading], dict.fromkeys(WORDS, pl.String), orient="row")
    free = free.join(ruled_out, WORDS, "anti", maintain_order="left")
    free = free.join(ruled_out.filter(pl.col("idea").is_null()), WORDS[1:], "anti", maintain_order="left")
    return pl.concat([rows.filter("pinned"), free])
