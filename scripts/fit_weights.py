"""Fits the weights of the `guess` scorer to the precedents, and writes them into lexstore/scoring/weights.toml.

    python scripts/fit_weights.py STORE ONE OTHER

STORE is the English starter. ONE and OTHER are outputs of mine_precedents.py for two sets of language families. They
are mined apart, since the mining itself favours pairs on which languages agree. Each is predicted from the other:
with everything, without the model-written table, and for ideas whose own precedents are all hidden.
"""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from agreement import PAIR, real_pairs, without_precedents_for
from scipy.optimize import minimize
from scipy.special import expit

from lexstore.arrays import Floats, Ints
from lexstore.language.world import DICTIONARIES, MODEL_WRITTEN, World, shipped_precedents, world_of
from lexstore.scoring.guess import FITTED_FLAWS, Guess, PairFeatures, weighted
from lexstore.scoring.pool import ScoredIdeas
from lexstore.scoring.readiness import readiness_features, sense_facts
from lexstore.scoring.scorer import Triples
from lexstore.scoring.weights import Weights, weights_with
from lexstore.shipped import PACKAGE
from lexstore.store.connection import reading
from lexstore.store.default_ideas import default_ideas
from lexstore.store.idea_data import read_idea_data
from lexstore.vocabulary.idea import Idea
from lexstore.vocabulary.settings import ScorerSettings

NO_PRECEDENT = "no precedent"
RIDGE, WORST_FLAW = 20.0, 0.9


@dataclass(frozen=True)
class Sample:
    case: str
    idea: Ints
    features: PairFeatures
    agrees: Floats

    def having_precedents(self) -> "Sample":
        kept, all_rows = self.features.has_precedents, self.features

        def cut(terms: dict[str, Floats]) -> dict[str, Floats]:
            return {name: values[kept] for name, values in terms.items()}

        features = PairFeatures(
            cut(all_rows.general),
            cut(all_rows.from_precedents),
            kept[kept],
            cut(all_rows.flaws),
            all_rows.gloss[kept],
            cut(all_rows.preferred),
        )
        return Sample(self.case, self.idea[kept], features, self.agrees[kept])


def scored(store: Path, ideas: list[Idea], world: World, wanted: np.ndarray) -> ScoredIdeas:
    with reading(store) as connection:
        idea_data = read_idea_data(connection, ideas, ScorerSettings(), world)
    return ScoredIdeas(idea_data, ScorerSettings(), wanted, wanted)


def fit_readiness(store: Path, ideas: list[Idea], world: World) -> dict[str, float]:
    """A binomial regression of the families that have a compound for an idea, among those that have a word."""
    evidence = scored(store, ideas, world, np.zeros(len(ideas), bool)).evidence
    facts = sense_facts(evidence)
    features = readiness_features(evidence, facts)
    terms = np.column_stack(list(features.values()))
    families, compounding = (facts[name].fill_null(0).to_numpy() for name in ("families", "compound_families"))

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = terms @ weights
        return families @ np.logaddexp(0, logits) - compounding @ logits, (
            families * expit(logits) - compounding
        ) @ terms

    return dict(zip(features, minimize(loss, np.zeros(len(features)), jac=True).x, strict=True))


def samples(store: Path, ideas: list[Idea], world: World, target: World) -> Iterator[Sample]:
    glosses, meanings = pl.Series([idea.gloss for idea in ideas]), world.senses.filter(source=DICTIONARIES)
    real = real_pairs(target.precedents.filter(source=DICTIONARIES), target.senses.filter(source=DICTIONARIES), ideas)
    real = real.unique(["idea", "one", "other"])
    targets = real["idea"].unique().sort()
    cases = [("everything", world, targets), ("without model-written", world.without([MODEL_WRITTEN]), targets)]
    for third in range(3):
        hidden = targets.gather_every(3, third)
        cases.append((NO_PRECEDENT, without_precedents_for(hidden, world, meanings), hidden))
    for case, evidence, asked in cases:
        wanted = glosses.is_in(asked.implode()).to_numpy()
        scoring = scored(store, ideas, evidence, wanted)
        triples = Triples.of(scoring.tried_pairs(wanted, np.ones_like(wanted)))
        words = {"idea": triples.idea, "left_word": triples.modifier, "right_word": triples.head}
        pairs = pl.DataFrame({name: glosses.gather(rows) for name, rows in words.items()}).select("idea", *PAIR)
        agrees = pairs.join(real, pairs.columns, "left", maintain_order="left")["family"].is_not_null()
        assert isinstance(scoring.scorer, Guess)
        yield Sample(case, triples.idea, scoring.scorer.features(triples), agrees.to_numpy().astype(float))


def stacked(dicts: Iterable[dict[str, Floats]]) -> dict[str, Floats]:
    dicts = list(dicts)
    return {name: np.concatenate([one[name] for one in dicts]) for name in dicts[0]}


def fit(
    terms: dict[str, Floats], found: list[Sample], weights: Weights, fitted_flaws: Sequence[str]
) -> dict[str, float]:
    """Maximum likelihood, where a pair's chance is a logistic function of its terms times what its flaws leave."""
    names, columns = list(terms), np.column_stack(list(terms.values()))
    flaws, agrees = stacked(one.features.flaws for one in found), np.concatenate([one.agrees for one in found])
    extents = np.array([flaws.pop(name) for name in fitted_flaws]).reshape(-1, len(agrees)).T
    fixed = np.prod([1 - min(weights[name], WORST_FLAW) * extent for name, extent in flaws.items()], axis=0)
    spread = columns.std(axis=0)
    bias = int(spread.argmin())
    centre, spread = columns.mean(axis=0) * (spread > 0), np.where(spread > 0, spread, 1)
    columns = (columns - centre) / spread

    def loss(values: Floats) -> tuple[float, Floats]:
        linear, fractions = np.split(values, [len(names)])
        chance, left = expit(columns @ linear), 1 - extents * fractions
        shaped = (chance * left.prod(axis=1) * fixed).clip(1e-12, 1 - 1e-12)
        slope = (shaped - agrees) / (1 - shaped)
        value = -(agrees @ np.log(shaped) + (1 - agrees) @ np.log1p(-shaped)) + RIDGE * linear @ linear / 2
        return value, np.append((slope * (1 - chance)) @ columns + RIDGE * linear, -slope @ (extents / left))

    # More evidence for a pair can never count against it.
    bounds = [(None, None) if re.search("bias|rivals|vouched", name) else (0, None) for name in names]
    start = np.array([-5.0 * name.endswith("bias") for name in names] + [0.2] * len(fitted_flaws))
    best = minimize(loss, start, jac=True, bounds=bounds + [(0, WORST_FLAW)] * len(fitted_flaws), tol=1e-8).x
    linear = best[: len(names)] / spread
    linear[bias] -= centre @ linear
    return dict(zip([*names, *fitted_flaws], [*linear, *best[len(names) :]], strict=True))


def fit_pairs(found: list[Sample]) -> dict[str, float]:
    """First what serves every idea, and then what an idea's own precedents add to that."""
    bare = [one for one in found if one.case == NO_PRECEDENT]
    fitted = fit(stacked(one.features.general for one in bare), bare, weights_with({}), FITTED_FLAWS)
    rest = [one.having_precedents() for one in found if one.case != NO_PRECEDENT]
    terms = (
        one.features.from_precedents | {"precedent_general": weighted(one.features.general, fitted)} for one in rest
    )
    return fitted | fit(stacked(terms), rest, weights_with(fitted), [])


def print_agreement(found: list[Sample], weights: Weights) -> None:
    best = []
    for one in found:
        shape = np.prod([1 - weights[name] * extent for name, extent in one.features.flaws.items()], axis=0)
        chance = expit(one.features.log_odds(weights)) * shape
        pairs = pl.DataFrame({"case": one.case, "idea": one.idea, "chance": chance, "agrees": one.agrees})
        best.append(pairs.sort("chance").unique("idea", keep="last"))
    for case, share, ideas in (
        pl.concat(best).group_by("case").agg(pl.mean("agrees"), pl.len()).sort("case").iter_rows()
    ):
        print(f"{case}: the best pair agrees for {share:.1%} of {ideas:,} ideas")


def main(store: Path, *mined: Path) -> None:
    one, other = (world_of("en", shipped_precedents(folder), folder) for folder in mined)
    with reading(store) as connection:
        ideas = default_ideas(connection)
    found = [*samples(store, ideas, one, other), *samples(store, ideas, other, one)]
    fitted = fit_pairs(found) | fit_readiness(store, ideas, other)
    print_agreement(found, weights_with(fitted))
    file = PACKAGE / "scoring" / "weights.toml"
    chosen, heading, _ = file.read_text("utf-8").partition("[fitted]\n")
    lines = "".join(f"{name} = {round(value, 3) + 0.0}\n" for name, value in fitted.items())
    file.write_text(chosen + heading + lines, "utf-8", newline="\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
