"""Makes the default pool: for each idea, pairs of other ideas that could express it, with qualities and reasons."""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np
import polars as pl

from lexstore.arrays import Mask
from lexstore.errors import LexstoreError
from lexstore.scoring.evidence import at
from lexstore.scoring.gathering import IdeaData, gather
from lexstore.scoring.reasons import with_reasons
from lexstore.scoring.registry import SCORERS
from lexstore.scoring.scorer import Scorer, ScorerContext, Triples
from lexstore.scoring.weights import weights_with
from lexstore.vocabulary.idea import COMPOUND, Idea
from lexstore.vocabulary.settings import ScorerSettings

MOST_IDEAS = 50_000
TRIPLE = ["idea", "modifier", "head"]
POOR, POOR_PAIRS_KEPT = 0.03, 6


@dataclass(frozen=True)
class CandidatePool:
    rows: pl.DataFrame
    """The columns of the table `candidates` but its `name`, by idea and then best first."""
    unknown: list[str]


def scorer_class(name: str) -> type[Scorer]:
    return resolve_name(SCORERS[name])


def require_scorable(ideas: Sequence[Idea]) -> None:
    if len(ideas) > MOST_IDEAS:
        raise LexstoreError(f"There are {len(ideas):,} ideas, and lexstore scores at most {MOST_IDEAS:,}.")


def candidate_pool(idea_data: IdeaData, settings: ScorerSettings) -> CandidatePool:
    scored, ideas = ScoredIdeas(idea_data, settings), idea_data.ideas
    known = scored.known
    asked = np.array([idea.status == COMPOUND or idea.parts is not None for idea in ideas], bool)
    wanted = known & ~np.array([idea.stays_root for idea in ideas], bool) & (asked | ~scored.evidence.is_core)
    pins = _given_pairs(ideas, settings.head, known)
    pins = pins.with_columns(quality=scored.scorer.quality(triples(pins)).astype(np.float64))
    spelled, best = scored.pairs(wanted, np.ones_like(known))
    rows = scored.explained(pins.update(spelled.cast(pins.schema), on=TRIPLE), spelled, best)
    return CandidatePool(rows, scored.glosses.filter(~known).to_list())


class ScoredIdeas:
    """A list of ideas, what the store says of them, and a scorer. The last `spare` ideas are only tried as parts."""

    def __init__(self, idea_data: IdeaData, settings: ScorerSettings, spare: int = 0, for_one: bool = False) -> None:
        self.head, meanings = settings.head, idea_data.meanings
        self.glosses = pl.Series([idea.gloss for idea in idea_data.ideas], dtype=pl.String)
        self.evidence, self.links = gather(idea_data, settings.relations, spare)
        keys = [meaning.key for meaning in meanings]
        context = ScorerContext(weights_with(settings.weights), settings.head, keys, idea_data.fits, for_one)
        self.scorer = scorer_class(settings.scorer)(self.evidence, context)
        self.known = np.array([bool(meaning.terms or meaning.words) for meaning in meanings], bool)

    def pairs(self, wanted: Mask, usable: Mask) -> list[pl.DataFrame]:
        """Scored triples for the `wanted` ideas, of `usable` parts."""
        return [_spelled_out(self.links, wanted, usable), best_pairs(self.scorer, wanted, usable)]

    def explained(self, *scored: pl.DataFrame) -> pl.DataFrame:
        """The triples in the user's words, with reasons. Of two with one pair for one idea, the earlier stays."""
        rows = pl.concat(scored, how="vertical_relaxed")
        pair = pl.min_horizontal("modifier", "head").alias("low"), pl.max_horizontal("modifier", "head").alias("high")
        rows = rows.filter(pl.struct("idea", *pair).is_first_distinct())
        rows = rows.sort("idea", "quality", descending=[False, True], maintain_order=True)
        return with_reasons(rows, self.scorer.reasons(triples(rows)), self.links, self.glosses, self.head)


def triples(rows: pl.DataFrame) -> Triples:
    return Triples(*(rows[column].to_numpy() for column in TRIPLE))


def best_pairs(scorer: Scorer, wanted: Mask, usable: Mask) -> pl.DataFrame:
    """Pairs each idea's best few parts, with the one that better names its kind as the head, and keeps the best."""
    idea, part = scorer.parts(wanted, usable)
    priority, kind = scorer.part_scores(idea, part)
    linked = at(scorer.linked, idea, part) > 0
    parts = pl.DataFrame({"idea": idea, "part": part, "priority": priority, "kind": kind, "linked": linked})
    parts = parts.sort("idea", "linked", "priority", "part", descending=[False, True, True, False])
    parts = parts.with_columns(place=pl.int_range(pl.len()).over("idea")).filter(pl.col("place") < scorer.parts_an_idea)
    parts = parts.sort("kind", "part").with_row_index("order")
    # Two parts from low on the list seldom make a good pair, so they are not tried.
    pairs = parts.join(parts, "idea").filter(
        pl.col("order") < pl.col("order_right"), pl.col("place") + pl.col("place_right") <= scorer.parts_an_idea
    )
    pairs = pairs.select("idea", modifier="part", head="part_right", linked=pl.col("linked") & pl.col("linked_right"))
    pairs = pairs.sort(TRIPLE)
    pairs = pairs.with_columns(quality=scorer.quality(triples(pairs)).astype(np.float64)).filter(pl.col("quality") > 0)
    pairs = pairs.sort("idea", "quality", descending=[False, True], maintain_order=True)
    # An idea keeps a few pairs however poor they are, and near vectors never crowd out its linked parts.
    most = pl.when(pl.col("quality") > POOR).then(scorer.pairs_an_idea).otherwise(POOR_PAIRS_KEPT)
    return pairs.filter(pl.int_range(pl.len()).over("idea", "linked") < most).drop("linked")


def _given_pairs(ideas: Sequence[Idea], head: str, known: Mask) -> pl.DataFrame:
    """The pinned and the earlier pairs whose three ideas the store knows."""
    row_of = {idea.gloss: row for row, idea in enumerate(ideas) if known[row]}
    given = ((idea.gloss, *(idea.parts if head == "right" else idea.parts[::-1])) for idea in ideas if idea.parts)
    rows = [[row_of[gloss] for gloss in words] for words in given if len(row_of.keys() & words) == len(words) == 3]
    return pl.DataFrame(rows, dict.fromkeys(TRIPLE, pl.Int64), orient="row")


def _spelled_out(links: pl.DataFrame, wanted: Mask, usable: Mask) -> pl.DataFrame:
    """A gloss of two words that are both on the list says its own compound, which nothing can better."""
    words = links.filter(pl.col("relation") == "Gloss", pl.col("content_words") == 2, pl.col("part") >= 0)
    words = words.filter(wanted[words["idea"].to_numpy()] & usable[words["part"].to_numpy()])
    words = words.sort("weight", "part", descending=[True, False]).unique(["idea", "is_head"], keep="first")
    pairs = words.filter(~pl.col("is_head")).join(words.filter("is_head"), "idea")
    pairs = pairs.select("idea", modifier="part", head="part_right", quality=1.0)
    return pairs.filter(pl.col("modifier") != pl.col("head"))
