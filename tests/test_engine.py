"""The engine's contract on pools too large to enumerate."""

import ctypes
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from lexstore.compiled import cached
from lexstore.search.engine import driver, solve
from lexstore.search.engine.greedy import take_in_order
from lexstore.search.engine.state_layout import lay_out
from lexstore.search.engine.worker import Worker
from lexstore.search.problem import Budget, Goal, Pool, score, violations

NET = Goal("net", threshold=0.35, reuse_penalty=0.01)
RATIO = Goal("ratio", min_compounds=90, max_compounds=90)
SHORT = Budget(iterations=60)


@pytest.fixture(scope="module")
def pool():
    """300 words, of which the first few are parts of very many candidates."""
    random = np.random.default_rng(0)
    idea = random.integers(300, size=4000)
    left, right = (300 * random.random((2, 4000)) ** 3).astype(int)
    keep = (idea != left) & (idea != right) & (left != right)
    return Pool(idea[keep], left[keep], right[keep], random.beta(4, 4, keep.sum()), 300)


def pool_of(*rows):
    *words, quality = (np.array(column) for column in zip(*rows, strict=True))
    return Pool(*words, quality, int(np.max(words)) + 1)


def test_scores_match_a_worked_example():
    two = pool_of((0, 2, 3, 0.9), (1, 2, 4, 0.6))
    assert score(two, NET, [0, 1]) == pytest.approx(1.5 - 2 * 0.35 - 0.01 * (4 + 1 + 1))
    assert score(two, RATIO, [0, 1]) == pytest.approx(1.5 / 6)
    assert score(two, RATIO, []) == 0


@pytest.mark.parametrize(
    ("rows", "goal", "broken"),
    [
        ([0, 4], NET, []),
        ([0, 1], NET, ["an idea has two compounds"]),
        ([0, 2], NET, ["a part is itself a compound"]),
        ([0, 3], NET, ["two ideas share a pair"]),
        ([0], Goal(pinned=np.array([4])), ["a pinned compound is missing"]),
        ([0, 4], Goal(max_compounds=1), ["there are too many compounds"]),
        ([0, 4], Goal(max_uses=np.ones(6, int)), ["a root is used too often"]),
    ],
)
def test_violations_names_each_broken_rule(rows, goal, broken):
    five = pool_of((0, 1, 2, 1), (0, 1, 3, 1), (4, 0, 3, 1), (4, 2, 1, 1), (5, 1, 3, 1))
    assert violations(five, rows, goal) == broken


@pytest.mark.parametrize("goal", [NET, RATIO])
@pytest.mark.parametrize("n_words", [0, 3])
def test_an_empty_pool_gives_no_compounds(goal, n_words):
    nothing = np.empty(0, int)
    outcome = solve(Pool(nothing, nothing, nothing, np.empty(0), n_words), goal, Budget())
    assert (len(outcome.rows), outcome.score) == (0, 0)


@pytest.mark.parametrize("goal", [NET, RATIO])
def test_the_seed_decides_the_vocabulary_and_the_threads_do_not(pool, goal, monkeypatch):
    first = solve(pool, goal, SHORT).rows.tolist()
    assert solve(pool, goal, replace(SHORT, seed=1)).rows.tolist() != first
    executor = driver.ThreadPoolExecutor
    monkeypatch.setattr(driver, "ThreadPoolExecutor", lambda _: executor(1))
    assert solve(pool, goal, SHORT).rows.tolist() == first


@pytest.mark.parametrize("iterations", [0, 1, 7, 50])
@pytest.mark.parametrize("count", [0, 10, 150])
def test_any_number_of_iterations_meets_all_constraints(pool, iterations, count):
    pinned = solve(pool, NET, Budget(iterations=0)).rows[: min(count, 5)]
    goal = replace(NET, min_compounds=count, max_compounds=count, max_uses=np.full(300, 6), pinned=pinned)
    outcome = solve(pool, goal, Budget(iterations=iterations))
    assert violations(pool, outcome.rows, goal) == []
    assert (len(outcome.rows), outcome.iterations) == (count, iterations)


@pytest.mark.parametrize("factor", [2.0**-30, 2.0**30])
def test_the_scale_of_the_qualities_does_not_matter(pool, factor):
    scaled = replace(pool, quality=pool.quality * factor)
    goal = Goal("net", NET.threshold * factor, NET.reuse_penalty * factor)
    assert solve(scaled, goal, SHORT).rows.tolist() == solve(pool, NET, SHORT).rows.tolist()


def test_a_search_never_ends_below_its_start(pool):
    good = solve(pool, NET, Budget(iterations=400))
    assert solve(pool, replace(NET, start=good.rows), Budget(iterations=2)).score >= good.score


def test_a_bonus_keeps_an_earlier_vocabulary_and_is_not_reported(pool):
    earlier = solve(pool, NET, Budget(iterations=0))
    bonus = np.isin(np.arange(len(pool.idea)), earlier.rows) * 1.0
    kept = solve(pool, replace(NET, start=earlier.rows, bonus=bonus), SHORT)
    assert np.isin(earlier.rows, kept.rows).all()
    assert kept.score == score(pool, NET, kept.rows)
    assert not np.isin(earlier.rows, solve(pool, replace(NET, start=earlier.rows), SHORT).rows).all()


def test_progress_and_trace_rise_to_the_outcome(pool):
    reports = []
    outcome = solve(pool, NET, Budget(iterations=200), lambda *report: reports.append(report))
    assert len(reports) > 3
    assert reports == sorted(reports)
    assert reports[-1] == (1.0, outcome.score)
    assert (np.diff(outcome.trace, axis=0) >= -1e-9).all()
    assert outcome.trace[-1] == (outcome.seconds, 200, outcome.score)


def test_seconds_alone_end_the_search(pool):
    outcome = solve(pool, RATIO, Budget(seconds=0.2))
    assert len(outcome.rows) == 90
    assert not outcome.interrupted


def interrupt(*_):
    raise KeyboardInterrupt


def test_ctrl_c_returns_the_best_so_far(pool):
    scores = []

    def interrupt_later(_, best):
        scores.append(best)
        if len(scores) == 3:
            interrupt()

    outcome = solve(pool, RATIO, Budget(iterations=10**9), interrupt_later)
    assert outcome.interrupted
    assert violations(pool, outcome.rows, RATIO) == []
    assert (len(outcome.rows), outcome.score) == (90, scores[-1])


@pytest.fixture
def ctrl_c_is_heard():
    """A test run that was started in the background ignores it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_while_compiling_still_gives_a_vocabulary(pool, monkeypatch, ctrl_c_is_heard):
    """LLVM calls back into Python through ctypes, which drops any exception that a signal raises there."""
    callback = ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGINT))
    monkeypatch.setattr(Worker, "warm_ups", lambda _: [callback])
    outcome = solve(pool, RATIO, Budget())
    assert outcome.interrupted
    assert violations(pool, outcome.rows, RATIO) == []
    assert len(outcome.rows) == 90


def test_tree_search_looks_further_than_one_edit(pool):
    """Where no single edit helps any more, trees still find improvements, and keep the totals true."""
    goal = replace(NET, reuse_penalty=0.05)
    layout = lay_out(pool, goal)
    worker = Worker(layout, np.random.SeedSequence(0))
    worker.adopt(worker.start(take_in_order(layout, np.empty(0, int), 0)))
    worker.descend(500)
    before = worker.snapshot()
    worker.grow_trees(worker.draft, 50_000)
    after = worker.snapshot()
    scores = [score(pool, goal, layout.in_pool(found.choices)) for found in (before, after)]
    assert violations(pool, layout.in_pool(after.choices)) == []
    assert scores[1] > scores[0]
    assert after.merit / before.merit == pytest.approx(scores[1] / scores[0])


def test_compiled_code_follows_a_change_in_a_file_that_it_calls_into(tmp_path):
    (tmp_path / "outer.py").write_text(
        "from lexstore.compiled import cached\nfrom inner import STEP\n"
        "@cached()\ndef step():\n    return STEP\n"
        "print(step(), len(step.stats.cache_hits))"
    )

    def run(step):
        (tmp_path / "inner.py").write_text(f"STEP = {step}")
        return subprocess.check_output([sys.executable, "-B", tmp_path / "outer.py"], text=True).split()

    assert [run(1), run(1), run(2)] == [["1", "0"], ["1", "1"], ["2", "0"]]


def test_compiles_where_no_cache_can_be_written(monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", refuse)
    doubled = cached()(lambda number: 2 * number)
    assert (doubled(4), doubled.stats.cache_path) == (8, None)


def test_stating_a_problem_does_not_load_numba():
    code = "import sys, lexstore.search.problem; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.skipif("LEXSTORE_DATA" not in os.environ, reason="needs the real data")
@pytest.mark.parametrize(
    ("goal", "target"), [(NET, 204.5), (Goal("ratio", min_compounds=746, max_compounds=746), 0.230)]
)
def test_reaches_the_targets_on_the_english_pool(goal, target):
    frame = pl.read_parquet(Path(os.environ["LEXSTORE_DATA"]) / "en" / "pool.parquet")
    words, ids = np.unique(frame.drop("quality").to_numpy().astype(str).T, return_inverse=True)
    english = Pool(*ids.reshape(3, -1), frame["quality"].to_numpy(), len(words))
    outcome = solve(english, goal, Budget(iterations=300))
    assert violations(english, outcome.rows, goal) == []
    assert len(outcome.rows) >= goal.min_compounds
    assert outcome.score >= target
