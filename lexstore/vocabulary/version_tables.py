"""Lays out a finished search as rows of `vocabularies` and `vocabulary_versions`."""

import json
from dataclasses import asdict, replace
from datetime import datetime

import polars as pl

from lexstore.language.world import MODEL_WRITTEN
from lexstore.vocabulary.choosing import Choice
from lexstore.vocabulary.forms import Forms
from lexstore.vocabulary.idea import COMPOUND, PINNED, SUGGESTED, Idea
from lexstore.vocabulary.own_scorer import saved_name
from lexstore.vocabulary.remarks import Remarks
from lexstore.vocabulary.request import Request
from lexstore.vocabulary.structure import roots_of
from lexstore.vocabulary.version import FROM_PARTS, GENERATED, USER

TEXT = (
    "idea",
    "left_word",
    "right_word",
    "form",
    "form_origin",
    "pos",
    "means",
    "status",
    "banned",
    "remark",
    "precedents",
)
SCHEMA = pl.Schema(
    {
        **dict.fromkeys(TEXT, pl.String()),
        **dict.fromkeys(["parts", "roots", "rejected_forms"], pl.List(pl.String)),
        "quality": pl.Float64(),
        "max_uses": pl.Int32(),
        "position": pl.Int32(),
        "settled": pl.Boolean(),
        "other": pl.Map(pl.String, pl.String),
    }
)


def vocabulary_rows(request: Request, choice: Choice, remarks: Remarks) -> pl.DataFrame:
    words, roots = Forms(choice.ideas, request.settings).words, roots_of(choice.ideas)
    rows = [
        {
            "idea": idea.gloss if idea.is_glossed else None,
            "left_word": idea.parts and idea.parts[0],
            "right_word": idea.parts and idea.parts[-1],
            "parts": idea.parts and list(idea.parts),
            "roots": idea.parts and list(roots[idea.gloss]),
            "quality": choice.qualities.get(idea.gloss),
            "precedents": _precedents(idea, choice),
            "form": (word := words.get(idea.gloss)),
            "form_origin": word and (GENERATED if idea.generated else USER if idea.form else FROM_PARTS),
            "rejected_forms": list(idea.rejected_forms) or None,
            "settled": idea.settled or word is not None,
            "pos": idea.pos,
            "means": idea.means,
            "status": idea.status if idea.status in (PINNED, COMPOUND) else SUGGESTED,
            "banned": idea.banned,
            "remark": "; ".join(said.cells[idea.gloss] for said in remarks if idea.gloss in said.cells) or None,
            "max_uses": idea.max_uses,
            "position": position,
            "other": dict(idea.other),
        }
        for position, idea in enumerate(choice.ideas, 1)
    ]
    return pl.DataFrame(rows, SCHEMA)


def _precedents(idea: Idea, choice: Choice) -> str | None:
    """A word that stays is still model-written when this search no longer finds its pair, as after a renaming."""
    cited = choice.precedents.get(idea.gloss)
    if idea.keeps_model_written_pair and MODEL_WRITTEN not in (cited or ""):
        return "; ".join(filter(None, [cited, MODEL_WRITTEN]))
    return cited


def version_row(request: Request, choice: Choice, created_at: datetime) -> pl.DataFrame:
    outcome = choice.outcome
    settings = asdict(replace(request.settings, scorer=saved_name(request.settings.scorer))) | {
        "pool": request.own_pool and request.own_pool.origin,
        "banned": request.banned_everywhere,
        "sheets": request.digests,
        "ideas_from": request.ideas_from,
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
        "ideas": sum(idea.is_glossed for idea in choice.ideas),
        "compounds": sum(idea.parts is not None for idea in choice.ideas),
        "trace": [{"seconds": seconds, "score": score} for seconds, _, score in outcome.trace],
    }
    trace = pl.List(pl.Struct({"seconds": pl.Float64, "score": pl.Float64}))
    return pl.DataFrame([row], schema_overrides={"parent_version": pl.Int32, "trace": trace})
