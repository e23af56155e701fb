"""Lays out a finished search as rows of `vocabularies` and `vocabulary_versions`."""

import json
from dataclasses import asdict
from datetime import datetime

import polars as pl

from lexstore.search.problem import Outcome
from lexstore.vocabulary.constraints import WORDS
from lexstore.vocabulary.forms import Forms
from lexstore.vocabulary.idea import COMPOUND, PINNED, SUGGESTED
from lexstore.vocabulary.request import Request


def vocabulary_rows(
    request: Request, chosen: dict[str, dict[str, str]], remarks: dict[str, dict[str, str]]
) -> pl.DataFrame:
    forms = Forms(request.ideas, request.settings.joiner)
    rows = []
    for position, idea in enumerate(request.ideas, 1):
        pair = chosen.get(idea.gloss, {})
        rows.append(
            {
                **pair,
                "idea": idea.gloss,
                "form": forms.spelled(pair["left_word"], pair["right_word"]) if pair else idea.form,
                "pos": idea.pos,
                "means": idea.means,
                "status": idea.status if idea.status in (PINNED, COMPOUND) else SUGGESTED,
                "banned": idea.banned,
                "remark": "; ".join(said[idea.gloss] for said in remarks.values() if idea.gloss in said) or None,
                "max_uses": idea.max_uses,
                "position": position,
                "other": dict(idea.other),
            }
        )
    text = dict.fromkeys([*WORDS, "form", "pos", "means", "status", "banned", "remark"], pl.String())
    numbers = {"quality": pl.Float64(), "max_uses": pl.Int32(), "position": pl.Int32()}
    return pl.DataFrame(rows, pl.Schema({**text, **numbers, "other": pl.Map(pl.String, pl.String)}))


def version_row(request: Request, outcome: Outcome, created_at: datetime) -> pl.DataFrame:
    settings = asdict(request.settings) | {
        "pool": request.pool_origin,
        "banned": request.banned_everywhere,
        "iterations_done": outcome.iterations,
        "interrupted": outcome.interrupted,
    }
    if request.own_pool is not None:
        settings["scorer"] = None
    row = {
        "parent_version": request.parent_version,
        "created_at": created_at,
        "settings": json.dumps(settings, ensure_ascii=False),
        "score": outcome.score,
        "ideas": len(request.ideas),
        "compounds": len(outcome.rows),
        "trace": [{"seconds": seconds, "score": score} for seconds, _, score in outcome.trace],
    }
    trace = pl.List(pl.Struct({"seconds": pl.Float64, "score": pl.Float64}))
    return pl.DataFrame([row], schema_overrides={"parent_version": pl.Int32, "trace": trace})
