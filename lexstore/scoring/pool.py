"""Makes the default pool: for each idea, pairs of other ideas that could express it, with qualities and reasons."""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np
import polars as pl

from lexstore.arrays import Mask
from lexstore.errors import LexstoreError
from lexstore.models.compounds import Vectors
from lexstore.scoring.evidence import at
from lexstore.scoring.gathering import IdeaData, closed_roots, gather
from lexstore.scoring.reasons import with_reasons
from lexstore.scoring.registry import SCORERS
from lexstore.scoring.rescoring import rescored
from lexstore.scoring.scorer import TRIPLE, Scorer, ScorerContext, Triples
from lexstore.scoring.weights import weights_with
from lexstore.vocabulary.idea import COMPOUND, Idea
from lexstore.vocabulary.own_scorer import OwnScorer
from lexstore.vocabulary.settings import ScorerSettings

MOST_IDEAS = 50_000
POOR, POOR_PAIRS_KEPT = 0.03, 6
DENIAL = 2
"""A denied part needs links of this many times the denial's weight: a month is not a year, but is part of one."""
IDEAS_AT_ONCE = 2000


@dataclass(frozen=True)
class CandidatePool:
    rows: pl.DataFrame
    """The columns of the table `candidates` but its `name`, by idea and then best first."""
    unknown: list[str]


def scorer_class(scorer: str | OwnScorer) -> type[Scorer]:
    return resolve_name(SCORERS[scorer if isinstance(scorer, str) else "guess"])


def require_scorable(ideas: Sequence[Idea]) -> None:
    if len(ideas) > MOST_IDEAS:
        raise LexstoreError(f"There are {len(ideas):,} ideas, and lexstore scores at most {MOST_IDEAS:,}.")


def candidate_pool(idea_data: IdeaData, settings: ScorerSettings) -> CandidatePool:
    ideas = idea_data.ideas
    is_root = closed_roots(ideas)
    asked = np.array([idea.status == COMPOUND or idea.pinned_parts is not None for idea in ideas], bool)
    scored = ScoredIdeas(idea_data, settings, ~is_root, asked | settings.closed_roots)
    has_parts = np.array([idea.parts is not None for idea in ideas], bool)
    wanted = scored.known & ~is_root & (asked | has_parts | settings.closed_roots | ~scored.evidence.is_core)
    groups = [is_root] if settings.closed_roots else []
    if not settings.closed_roots or settings.max_parts > 2:
        groups.append(np.ones_like(is_root))
    given = _given_pairs(ideas, settings.head, scored.known)
    rows = scored.explained(given, *(scored.best_pairs(wanted, usable) for usable in groups))
    return CandidatePool(rows, scored.glosses.filter(~scored.known).to_list())


class ScoredIdeas:
    """A list of ideas, what the store says of them, and a scorer. The last `spare` ideas are only tried as parts."""

    def __init__(
        self, idea_data: IdeaData, settings: ScorerSettings, wanted: Mask, asked: Mask, spare: int = 0
    ) -> None:
        self.settings = settings
        self.glosses = pl.Series([idea.gloss for idea in idea_data.ideas], dtype=pl.String)
        self.evidence, self.links = gather(idea_data, settings, spare)
        context = ScorerContext(weights_with(settings.weights), settings.head, wanted, asked, idea_data.compounds)
        self.scorer = scorer_class(settings.scorer)(self.evidence, context)
        self.known = np.array([bool(meaning.terms or meaning.words) for meaning in idea_data.meanings], bool)
        self.known[self.evidence.precedents.senses["idea"]] = True

    def tried_pairs(self, wanted: Mask, usable: Mask) -> pl.DataFrame:
        """The scorer's pairs, then those of each idea's best parts. The one that names its kind is the head."""
        given, may_serve = self.scorer.given_pairs().select(TRIPLE).cast(pl.Int64), usable & ~self.evidence.is_offensive
        triples = Triples.of(given)
        given = given.filter(wanted[triples.idea] & may_serve[triples.modifier] & may_serve[triples.head])
        parts, most = self._best_parts(wanted, usable), self.scorer.parts_an_idea
        # Two parts from low on the list seldom make a good pair, so they are not tried.
        pairs = parts.join(parts, "idea").filter(
            pl.col("order") < pl.col("order_right"), pl.col("place") + pl.col("place_right") <= most
        )
        return self._distinct(given, pairs.select("idea", modifier="part", head="part_right").sort(TRIPLE))

    def best_pairs(self, wanted: Mask, usable: Mask) -> pl.DataFrame:
        pairs = self.tried_pairs(wanted, usable)
        best = [pairs.clear()]
        for rows in pairs.with_columns(run=pl.col("idea") // IDEAS_AT_ONCE).partition_by("run"):
            rows = rows.with_columns(quality=self.scorer.scores(Triples.of(rows)).quality).filter(pl.col("quality") > 0)
            rows = rows.sort("idea", "quality", descending=[False, True], maintain_order=True)
            most = pl.when(pl.col("quality") > POOR).then(self.scorer.pairs_an_idea).otherwise(POOR_PAIRS_KEPT)
            best.append(rows.filter(pl.int_range(pl.len()).over("idea") < most).select(TRIPLE))
        return pl.concat(best)

    def explained(self, *pairs: pl.DataFrame) -> pl.DataFrame:
        """The triples in the user's words, with qualities and reasons: by idea, and then best first."""
        rows = with_reasons(self._distinct(*pairs), self.scorer, self.links, self.glosses, self.settings.head)
        own = self.settings.scorer
        return rows if isinstance(own, str) else rescored(rows, own, Vectors(self.glosses, self.evidence.vectors))

    def _distinct(self, *pairs: pl.DataFrame) -> pl.DataFrame:
        """Of two triples with one pair for one idea, the earlier stays."""
        rows = pl.concat(pairs, how="vertical_relaxed")
        return rows.filter(pl.Series(Triples.of(rows).keys(len(self.evidence))).is_first_distinct())

    def _best_parts(self, wanted: Mask, usable: Mask) -> pl.DataFrame:
        evidence, scorer = self.evidence, self.scorer
        idea, part = (cells.astype(np.int64) for cells in scorer.parts(wanted, usable).nonzero())
        kept = wanted[idea] & usable[part] & ~evidence.is_no_part[part] & (idea != part)
        idea, part = idea[kept], part[kept]
        barred = at(evidence.opposite + evidence.same_word, idea, part) > 0
        kept = ~barred & (DENIAL * at(evidence.denied, idea, part) <= at(scorer.linked, idea, part))
        idea, part = idea[kept], part[kept]
        priority, kind = scorer.part_scores(idea, part)
        parts = pl.DataFrame({"idea": idea, "part": part, "priority": priority, "kind": kind})
        parts = parts.sort("idea", "priority", "part", descending=[False, True, False])
        parts = parts.with_columns(place=pl.int_range(pl.len()).over("idea")).filter(
            pl.col("place") < scorer.parts_an_idea
        )
        return parts.sort("kind", "part").with_row_index("order")


def _given_pairs(ideas: Sequence[Idea], head: str, known: Mask) -> pl.DataFrame:
    """The pinned and the earlier pairs whose three ideas the store knows."""
    row_of = {idea.gloss: row for row, idea in enumerate(ideas) if known[row]}
    given = ((idea.gloss, *(idea.parts if head == "right" else idea.parts[::-1])) for idea in ideas if idea.parts)
    rows = [[row_of[gloss] for gloss in words] for words in given if len(row_of.keys() & words) == len(words) == 3]
    return pl.DataFrame(rows, dict.fromkeys(TRIPLE, pl.Int64), orient="row")
