"""Decides each idea's parts: words of two roots by the engine, and then longer ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexstore.search.engine import solve
from lexstore.search.problem import Budget, Goal, Outcome, Pool, score, violations
from lexstore.vocabulary.constraints import WORDS, allowed_rows, search_problem
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.longer_words import lengthened
from lexstore.vocabulary.request import Request
from lexstore.vocabulary.structure import first_meanings


@dataclass(frozen=True)
class Choice:
    ideas: list[Idea]
    """The request's ideas, each with the parts that it now has."""
    qualities: dict[str, float]
    """For the compounds whose pair the pool has."""
    precedents: dict[str, str]
    outcome: Outcome


def choose(request: Request, candidates: pl.DataFrame, on_progress: Callable[[float, float], None]) -> Choice:
    settings = request.settings
    allowed = allowed_rows(request.ideas, candidates, request.bans, settings)
    problem = search_problem(request.ideas, allowed, settings)
    budget = Budget(settings.iterations, settings.seconds, settings.seed)
    outcome = solve(problem.pool, problem.goal, budget, on_progress)
    if broken := violations(problem.pool, outcome.rows, problem.goal):
        raise AssertionError(f"The search gave an illegal vocabulary, so nothing was saved: {broken}")

    pairs = {gloss: tuple(parts) for gloss, *parts in problem.rows[outcome.rows].select(WORDS).iter_rows()}
    ideas = [idea.with_parts(idea.fixed_parts or pairs.get(idea.gloss)) for idea in request.ideas]
    if settings.max_parts > 2:
        ideas = lengthened(ideas, allowed, settings)
    rows = [(idea.gloss, *idea.parts) for idea in ideas if idea.parts and len(idea.parts) == 2]
    chosen = pl.DataFrame(rows, dict.fromkeys(WORDS, pl.String), orient="row")
    chosen = chosen.join(
        candidates.select(
            *WORDS, "quality", "precedents" if "precedents" in candidates else pl.lit(None).alias("precedents")
        ),
        WORDS,
        "left",
        maintain_order="left",
    )
    if chosen.height > len(outcome.rows) or settings.max_parts > 2:
        outcome = replace(outcome, score=_score(ideas, chosen, problem.goal))
    qualities, precedents = (
        dict(chosen.select("idea", name).drop_nulls().rows()) for name in ("quality", "precedents")
    )
    return Choice(ideas, qualities, precedents, outcome)


def _score(ideas: Sequence[Idea], chosen: pl.DataFrame, goal: Goal) -> float:
    gloss, first = pl.Enum([idea.gloss for idea in ideas]), first_meanings(ideas)
    idea, left, right = (chosen[name].replace(first).cast(gloss).to_physical().to_numpy() for name in WORDS)
    quality = chosen["quality"].cast(pl.Float64).fill_null(goal.threshold).to_numpy()
    return score(Pool(idea, left, right, quality, len(ideas)), goal, np.arange(chosen.height))
