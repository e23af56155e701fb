"""The evidence for the `guess` scorer, as the Markdown tables of docs/scoring.md.

    LEXSTORE_DATA=... python benchmarks/scorer_evidence.py listeners|ablations|fit|composition|coverage|speed|samples

All but the last three use wordgen's 3,000 ideas and the full English store. Weights are fitted on the ideas with an
even place in that list, and tables report on those with an odd one. `listeners` and `ablations` need onnxruntime,
"tokenizers<1" and huggingface_hub, and download a sentence encoder as a second judge.
"""

import argparse
import json
import os
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import polars as pl
from listeners import LEFT_OUT, Split, blend, found_first, leave_out, second_opinion
from measure import LEXSTORE, measure, print_row
from scipy.special import expit, log_softmax, logsumexp, softmax

import lexstore
from lexstore.arrays import Floats, Ints, Mask, standard_rows
from lexstore.models.base import Pairs
from lexstore.models.compounds import positions
from lexstore.scoring.association import CueFeatures
from lexstore.scoring.evidence import Evidence
from lexstore.scoring.pool import ScoredIdeas, candidate_pool, triples
from lexstore.scoring.scorer import Triples
from lexstore.store.connection import reading
from lexstore.store.loading import load_fits
from lexstore.vocabulary.settings import ScorerSettings

DATA = Path(os.environ["LEXSTORE_DATA"])
IDEAS = (DATA / "en/wordgen-ideas.txt").read_text("utf-8").split()
CONCEPT_LISTS = ("Swadesh-1952-200.tsv", "Haspelmath-2009-1460.tsv")
WORDS = ("idea", "left_word", "right_word")
SHAPE = ("no_kind", "no_trait", "two_kinds", "synonym", "two_synonyms", "example", "two_examples", "sibling")
SHAPE += ("two_siblings", "alike_parts", "opposite", "never_together", "name_or_form", "description")
ABLATIONS = {
    "the defaults": {},
    "no links": {"link": 0},
    "no context": {"context": 0, "cosine": 8},
    "no rivals": {"share": 0, "bias": 1.5},
    "no description": {"description": 0},
    "no flaws but rare parts": dict.fromkeys(SHAPE, 0),
    "no flaws at all": dict.fromkeys([*SHAPE, "rare_parts"], 0),
}


def full_store(folder: Path) -> Path:
    return lexstore.build(DATA / "english.toml", folder / "full.duckdb").path


def starter(folder: Path) -> Path:
    return lexstore.build(db=folder / "starter.duckdb", starter="english").path


def scored(store: Path) -> ScoredIdeas:
    return ScoredIdeas(store, pl.DataFrame({"idea": IDEAS}), ScorerSettings())


def as_triples(rows: pl.DataFrame) -> Triples:
    return Triples(*(positions(rows[column], pl.Series(IDEAS)) for column in WORDS))


def vocabulary(store: Path, **settings: Any) -> Triples:
    return as_triples(lexstore.open(store).search(IDEAS, compounds=746, **settings).compounds)


def basic(evidence: Evidence, chosen: Triples) -> str:
    frequency = evidence.log_frequency
    return f"{np.mean((frequency[chosen.modifier] + frequency[chosen.head]) / 2 > frequency[chosen.idea]):.0%}"


def judged(split: Split, cosines: Floats, evidence: Evidence, chosen: Triples) -> list[str]:
    judges = split.listener, blend(cosines, split.counts, evidence.log_frequency)
    rates = [f"{found_first(judge, chosen)[chosen.idea % 2 == 1].mean():.0%}" for judge in judges]
    return [*rates, basic(evidence, chosen)]


def listeners(folder: Path) -> None:
    store, cosines = full_store(folder), second_opinion(IDEAS)
    evidence = scored(store).evidence
    lines = (DATA / "en/wordgen-compounds.jsonl").read_text("utf-8").splitlines()
    names = dict(zip(("represented_concept", "word1", "word2"), WORDS, strict=True))
    published = as_triples(pl.DataFrame(map(json.loads, lines)).rename(names))
    print_row(["Left out", "Vocabulary", "Edges", "Blend", "Basic"], heading=True)
    for what in LEFT_OUT:
        split = leave_out(store, what, IDEAS)
        if what == LEFT_OUT[0]:
            print_row([what, "wordgen's published", *judged(split, cosines, evidence, published)])
        for scorer in ("wordgen", "cam", "caoss", "guess") if what == LEFT_OUT[0] else ("wordgen", "guess"):
            print_row([what, f"`{scorer}`", *judged(split, cosines, evidence, vocabulary(split.store, scorer=scorer))])


def ablations(folder: Path) -> None:
    split, cosines = leave_out(full_store(folder), LEFT_OUT[0], IDEAS), second_opinion(IDEAS)
    evidence = scored(split.store).evidence
    print_row(["`guess` with", "Edges", "Blend", "Basic"], heading=True)
    for name, weights in ABLATIONS.items():
        print_row([name, *judged(split, cosines, evidence, vocabulary(split.store, weights=weights))])


def association_features(evidence: Evidence, cues: Ints) -> dict[str, Floats]:
    clues, shape = CueFeatures(evidence), (len(cues), len(evidence))
    features = {"link": clues.link[cues].toarray()} | {name: one[cues] @ one.T for name, one in clues.spaces.items()}
    features |= {name: np.broadcast_to(values, shape) for name, values in clues.of_idea.items()}
    possible = (evidence.same_word[cues].toarray() == 0) & (np.arange(len(evidence)) != cues[:, None])
    return {name: (values * possible).astype(np.float32) for name, values in features.items()}


def fit_softmax(features: Floats, shares: Floats) -> Floats:
    """Newton's method. `features` is cue by idea by feature."""
    weights = np.zeros(features.shape[-1], np.float32)
    for _ in range(12):
        chances = softmax(features @ weights, axis=1)
        centred = (features - np.einsum("ij,ijk->ik", chances, features)[:, None]).reshape(-1, len(weights))
        curvature = (centred * chances.reshape(-1, 1)).T @ centred
        step = np.linalg.solve(curvature, shares.ravel() @ centred)
        weights += step / max(1, np.sqrt(step @ curvature @ step / len(shares)))
    return weights


def fit_logistic(features: Floats, hits: Mask) -> Floats:
    weights = np.zeros(features.shape[1])
    for _ in range(10):
        chances = expit(features @ weights)
        weights += np.linalg.solve((features.T * chances * (1 - chances)) @ features, features.T @ (hits - chances))
    return weights


def heard_pairs(split: Split, listed: ScoredIdeas) -> tuple[Triples, dict[str, Floats], Mask]:
    """A sample of the pool, the listener's terms for each pair, and whether the left-out edges find its idea."""
    _, pool = listed.pairs(~listed.evidence.is_core, listed.known)
    sample = triples(pool.filter(pl.col("quality") > 0.03).sample(8000, seed=0))
    terms = {name: np.log(term) for name, term in listed.scorer.hearing(sample).items()}
    return sample, {"bias": np.ones(len(sample.idea))} | terms, found_first(split.listener, sample)


def fit(folder: Path) -> None:
    store, features, shares, terms, hits = full_store(folder), [], [], [], []
    for what in LEFT_OUT:
        split = leave_out(store, what, IDEAS)
        listed = scored(split.store)
        counts = split.counts * (listed.evidence.same_word.toarray() == 0)
        cues = np.random.default_rng(0).permutation(np.flatnonzero(counts[::2].sum(axis=1) >= 5) * 2)[:400]
        clues = association_features(listed.evidence, cues)
        features.append(np.stack(list(clues.values()), axis=-1))
        # Squared, as people agree on their first associations more than these counts do.
        shares.append(counts[cues] ** 2 / (counts[cues] ** 2).sum(axis=1, keepdims=True))
        sample, heard, found = heard_pairs(split, listed)
        terms.append(np.stack(list(heard.values()), axis=1)[sample.idea % 2 == 0])
        hits.append(found[sample.idea % 2 == 0])
    association = fit_softmax(np.concatenate(features), np.concatenate(shares))
    evidence, cues = scored(store).evidence, np.arange(0, len(IDEAS), 2)
    totals = logsumexp(np.stack(list(association_features(evidence, cues).values()), axis=-1) @ association, axis=1)
    unlisted = np.polyfit(CueFeatures(evidence).of_idea["renown"][cues], totals, 1)
    names = [*clues, "unlisted_renown", "unlisted", *heard]
    values = [*association, *unlisted, *fit_logistic(np.concatenate(terms), np.concatenate(hits))]
    print_row(["Weight", "Fitted"], heading=True)
    for name, value in zip(names, values, strict=True):
        print_row([name, f"{value:.2f}"])


def composition(folder: Path) -> None:
    """Does a model's share for the idea predict the left-out edges' verdict better than the listener alone?"""
    split = leave_out(full_store(folder), LEFT_OUT[0], IDEAS)
    listed = scored(split.store)
    sample, terms, hits = heard_pairs(split, listed)
    with reading(split.store) as connection:
        fits = load_fits(connection)
    vectors, families, words = listed.evidence.vectors, positions(IDEAS, fits.compounds.constituents), np.array(IDEAS)
    left, right, each = sample.modifier, sample.head, np.arange(len(hits))
    spelled = (words[left] + words[right]).astype(object)
    pairs, train = Pairs(vectors[left], vectors[right], families[left], families[right], spelled), sample.idea % 2 == 0

    def losses(*columns: Floats) -> Floats:
        features = np.stack(columns, axis=1)
        chances = expit(features @ fit_logistic(features[train], hits[train]))
        return -np.log(np.where(hits, chances, 1 - chances))[~train]

    alone = losses(*terms.values())
    print_row(["Predictor", "Log loss", "Change, with its standard error"], heading=True)
    print_row(["a constant", f"{losses(terms['bias']).mean():.4f}", ""])
    print_row(["the listener", f"{alone.mean():.4f}", ""])
    for name in ("additive", "cam", "caoss", "contrast"):
        odds = 30 * standard_rows(fits.model(name).predict(pairs)) @ standard_rows(vectors).T
        odds[each, left] = odds[each, right] = -np.inf
        change = losses(*terms.values(), log_softmax(odds, axis=1)[each, sample.idea]) - alone
        error = np.sqrt((np.bincount(sample.idea[~train], change - change.mean()) ** 2).sum()) / len(change)
        print_row([f"with `{name}`", f"{(alone + change).mean():.4f}", f"{change.mean():+.4f} ± {error:.4f}"])


def coverage(folder: Path) -> None:
    print_row(["Store", "Linked pair", "Basic", "Default compounds", "Swadesh", "Haspelmath"], heading=True)
    for store in (starter(folder), full_store(folder)):
        pool = candidate_pool(store, pl.DataFrame({"idea": IDEAS}), ScorerSettings()).rows
        linked = pool.drop_nulls(["left_link", "right_link"])["idea"].n_unique() / len(IDEAS)
        lists = [lexstore.open(store).search(DATA / "en" / name).vocabulary for name in CONCEPT_LISTS]
        understood = [
            f"{1 - rows['remark'].str.contains('not in the store').sum() / rows.height:.1%} understood, "
            f"{rows['left_word'].count()} compounds"
            for rows in lists
        ]
        default = lexstore.open(store).search().compounds.height
        print_row([store.stem, f"{linked:.1%}", basic(scored(store).evidence, vocabulary(store)), default, *understood])


def speed(folder: Path) -> None:
    store, many = folder / "full.duckdb", folder / "many.csv"
    measure(LEXSTORE, "build", DATA / "english.toml", "--db", store)
    lexstore.open(store).sql("SELECT word AS gloss FROM entries ORDER BY frequency DESC LIMIT 20000").write_csv(many)
    commands = {
        "`search`, Swadesh's 200 ideas": ("search", "--ideas", DATA / "en" / CONCEPT_LISTS[0]),
        "`search`, 20,000 ideas": ("search", "--ideas", many),
    }
    measure(LEXSTORE, "search", "--iterations", 1, "--db", store)  # compiles the engine
    print_row(["Command", "Time and peak memory"], heading=True)
    for name, command in commands.items():
        print_row([name, measure(LEXSTORE, *command, "--db", store)])


def samples(folder: Path) -> None:
    store = lexstore.open(starter(folder))
    for ideas, count in ((None, 30), (DATA / "en" / CONCEPT_LISTS[1], 15)):
        compounds = store.search(ideas).compounds
        print_row([f"Idea ({count} of {compounds.height})", "Compound", "Quality"], heading=True)
        for row in compounds.sample(count, seed=0).sort("quality", descending=True).iter_rows(named=True):
            print_row([row["idea"], f"{row['left_word']} + {row['right_word']}", f"{row['quality']:.2f}"])


if __name__ == "__main__":
    tables = {table.__name__: table for table in (listeners, ablations, fit, composition, coverage, speed, samples)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", choices=tables)
    warnings.simplefilter("ignore", lexstore.LexstoreWarning)
    with TemporaryDirectory() as scratch:
        tables[parser.parse_args().table](Path(scratch))
