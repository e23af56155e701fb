"""Score against time for the vocabulary search, its parts, and other methods.

    LEXSTORE_DATA=... python benchmarks/search_methods.py [--goals net,ratio] [--methods both,greedy]
                                                          [--seconds 0.2,1,5] [--seeds 3] [--rollouts]

Prints a Markdown table of the mean score over seeds, with the worst seed in brackets.
"""

import argparse
import heapq
import os
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from numba import njit
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from lexstore.arrays import Ints
from lexstore.search.engine.driver import Search
from lexstore.search.engine.greedy import greedy_choices
from lexstore.search.engine.state import put, restore, uniform
from lexstore.search.engine.state_layout import BLOCKED, NOBODY, ROOT, State, lay_out
from lexstore.search.engine.worker import Solution, Worker
from lexstore.search.problem import Budget, Goal, Pool, score, violations

WORDGEN_COMPOUNDS = 746
MIP_MAX_USES = 12


def read_pool() -> Pool:
    frame = pl.read_parquet(Path(os.environ["LEXSTORE_DATA"]) / "en" / "pool.parquet")
    words, ids = np.unique(frame.drop("quality").to_numpy().astype(str).T, return_inverse=True)
    return Pool(*ids.reshape(3, -1), frame["quality"].to_numpy(), len(words))


def goals(pool: Pool) -> dict[str, Goal]:
    net = Goal("net", threshold=0.35, reuse_penalty=0.01)
    return {
        "net": net,
        "ratio": Goal("ratio", min_compounds=WORDGEN_COMPOUNDS, max_compounds=WORDGEN_COMPOUNDS),
        "no_penalty": replace(net, reuse_penalty=0.0),
        "high_penalty": replace(net, threshold=0.2, reuse_penalty=0.08),
        "capped": replace(net, reuse_penalty=0.002, max_uses=np.full(pool.n_words, 2)),
        "many": replace(net, min_compounds=1400),
    }


class TreeAlone(Worker):
    """Trees improve the best rows taken in order. Fusion only joins the two threads' gains."""

    def start(self, choices: Ints) -> Solution:
        super().start(choices)  # For the scale of exploration; its vocabulary is not used.
        restore(self.draft, greedy_choices(self.layout, choices))
        return self.snapshot()

    def iterate(self, progress: float) -> None:
        self.grow_trees(self.draft, len(self.sweep))

    def best_solution(self) -> Solution:
        return self.snapshot()

    def repair_count(self, gradually: bool = True) -> float:
        return 0.0


class LocalAlone(Worker):
    """Annealing and fusion."""

    def grow_trees(self, state: State, simulations: int) -> None:
        pass


class AnnealingAlone(LocalAlone):
    """Two chains, of which the better counts."""

    def combine(self, other: Solution) -> Solution:
        self.repair_count()
        found = self.snapshot()
        return found if found.beats(other) else other


def engine(worker_type: type[Worker], pool: Pool, goal: Goal, budget: Budget) -> Ints:
    return Search(pool, goal, budget, worker_type=worker_type).run().rows


@njit(_nrt=False)
def random_rollout(state: State, ideas: Ints, count: int) -> None:
    for _ in range(100 * count):
        word = state.words[ideas[int(uniform(state) * len(ideas))]]
        row = word.first_row + int(uniform(state) * (word.end_row - word.first_row))
        compound = state.rows[row]
        parts_are_free = state.load[compound.left] + state.load[compound.right] < BLOCKED
        if word.row == ROOT and not word.uses and parts_are_free and state.pair_owner[compound.pair] == NOBODY:
            put(state, np.int64(compound.idea), row)
            if state.totals[0].count == count:
                return


def random_rollouts(pool: Pool, goal: Goal, budget: Budget) -> Ints:
    """As wordgen simulates, but compiled and legal: random pairs for random ideas, scored at the end."""
    count = goal.min_compounds or WORDGEN_COMPOUNDS
    layout = lay_out(pool, replace(goal, min_compounds=count))
    state, nothing = layout.new_state(budget.seed), layout.empty.words["row"].copy()
    totals = state.totals[0]
    random_rollout(state, layout.ideas, 0)
    best, best_merit, deadline = nothing, -np.inf, time.perf_counter() + budget.seconds
    while time.perf_counter() < deadline:
        restore(state, nothing)
        random_rollout(state, layout.ideas, count)
        gain, squares = totals["gain"], totals["squares"]
        merit = gain / squares if layout.is_ratio else gain - layout.penalty * squares
        if merit > best_merit:
            best, best_merit = state.words["row"].copy(), merit
    return layout.in_pool(best)


def lazy_greedy(pool: Pool, goal: Goal, penalty: float) -> Ints:
    """Always take the legal row that adds most."""
    gains, pairs = (pool.quality - goal.threshold).tolist(), pool.pairs().tolist()
    words = np.column_stack([pool.idea, pool.left, pool.right]).tolist()
    caps = [len(gains)] * pool.n_words if goal.max_uses is None else goal.max_uses.tolist()
    uses, chosen, taken = [0] * pool.n_words, {}, set()
    heap = sorted((2 * penalty - gain, row) for row, gain in enumerate(gains))
    while heap and len(chosen) != goal.max_compounds:
        known_cost, row = heapq.heappop(heap)
        idea, left, right = words[row]
        if idea in chosen or uses[idea] or pairs[row] in taken:
            continue
        if any(part in chosen or uses[part] >= caps[part] for part in (left, right)):
            continue
        cost = 2 * penalty * (uses[left] + uses[right] + 1) - gains[row]
        if cost > known_cost:
            heapq.heappush(heap, (cost, row))
        elif cost < 0 or len(chosen) < goal.min_compounds:
            chosen[idea] = row
            taken.add(pairs[row])
            uses[left] += 1
            uses[right] += 1
    return np.array(list(chosen.values()))


def greedy(pool: Pool, goal: Goal, budget: Budget) -> Ints:
    """One pass, whatever the budget. For a ratio, a second pass has the first one's ratio as its penalty."""
    rows = lazy_greedy(pool, goal, goal.reuse_penalty)
    return lazy_greedy(pool, goal, score(pool, goal, rows)) if goal.objective == "ratio" else rows


def highs(pool: Pool, goal: Goal, budget: Budget) -> Ints | None:
    """A mixed-integer model of `net`: a variable for each useful row, and one for each use of a root."""
    if goal.objective == "ratio":
        return None
    layout = lay_out(pool, goal)
    rows, n_words = layout.empty.rows, pool.n_words
    n_uses = n_words * MIP_MAX_USES

    def incidence(groups: Ints, size: int) -> sparse.coo_array:
        return sparse.coo_array((np.ones(len(groups)), (groups, np.arange(len(groups)))), (size, len(groups)))

    word_of_use, nth_use = np.divmod(np.arange(n_uses), MIP_MAX_USES)
    idea, uses = incidence(rows["idea"], n_words), incidence(word_of_use, n_words)
    parts = incidence(rows["left"], n_words) + incidence(rows["right"], n_words)
    blocks = [  # Variables: rows, uses, and whether each word is a compound.
        ([idea, None, -sparse.eye_array(n_words)], 0, 0),
        ([parts, -uses, None], -np.inf, 0),
        ([None, sparse.eye_array(n_uses), uses.T], -np.inf, 1),
        ([incidence(rows["pair"], len(layout.empty.pair_owner)), None, None], -np.inf, 1),
        ([sparse.coo_array(np.ones((1, len(rows)))), None, None], layout.min_compounds, layout.max_compounds),
    ]
    heights = [next(block for block in line if block is not None).shape[0] for line, *_ in blocks]
    lines, lower, upper = zip(*blocks, strict=True)
    limits = LinearConstraint(sparse.block_array(lines), np.repeat(lower, heights), np.repeat(upper, heights))
    cost = np.concatenate([-rows["gain"], layout.penalty * (2 * nth_use + 1), np.zeros(n_words)])
    allowed = np.concatenate([np.ones(len(rows)), nth_use < layout.empty.words["cap"][word_of_use], np.ones(n_words)])
    integral = np.repeat([1, 0, 1], [len(rows), n_uses, n_words])
    options = {"time_limit": budget.seconds}
    found = milp(cost, constraints=limits, integrality=integral, bounds=Bounds(0, allowed), options=options).x
    return None if found is None else layout.pool_rows[found[: len(rows)] > 0.5]


METHODS = {
    "random": random_rollouts,
    "greedy": greedy,
    "highs": highs,
    "tree": partial(engine, TreeAlone),
    "annealing": partial(engine, AnnealingAlone),
    "local": partial(engine, LocalAlone),
    "both": partial(engine, Worker),
}


def measure(method: str, pool: Pool, goal: Goal, seconds: float, seeds: int) -> str:
    scores = []
    for seed in range(1 if method in ("greedy", "highs") else seeds):
        rows = METHODS[method](pool, goal, Budget(seconds=seconds, seed=seed))
        if rows is None or len(rows) < goal.min_compounds:
            return "none"
        assert violations(pool, rows, goal) == []
        scores.append(score(pool, goal, rows))
    digits = 4 if goal.objective == "ratio" else 2
    return f"{np.mean(scores):.{digits}f} ({min(scores):.{digits}f})"


def rollout_speed(pool: Pool, goal: Goal) -> str:
    """Scored rollout moves on one core. The time includes the trees' other three steps."""
    search = Search(pool, goal, Budget(iterations=50))
    search.run()
    worker, simulations = search.workers[0], 300_000
    worker.adopt(search.best)
    worker.draft.totals["rollout_moves"] = 0
    began = time.perf_counter()
    worker.grow_trees(worker.draft, simulations)
    seconds = time.perf_counter() - began
    moves = worker.draft.totals[0]["rollout_moves"]
    return f"{moves / seconds:,.0f} rollout moves and {simulations / seconds:,.0f} simulations a second"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    words = partial(str.split, sep=",")
    parser.add_argument("--goals", type=words, default="net,ratio")
    parser.add_argument("--methods", type=words, default=",".join(METHODS))
    parser.add_argument("--seconds", type=words, default="0.2,1,5")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--rollouts", action="store_true", help="measure the speed of rollouts instead")
    arguments = parser.parse_args()
    pool = read_pool()
    chosen = {name: goals(pool)[name] for name in arguments.goals}
    if arguments.rollouts:
        print(*(f"{name}: {rollout_speed(pool, goal)}" for name, goal in chosen.items()), sep="\n")
        return
    print("| Goal | Method |", *(f"{seconds} s |" for seconds in arguments.seconds))
    print("|---" * (2 + len(arguments.seconds)) + "|")
    for name, goal in chosen.items():
        for method in arguments.methods:
            cells = [measure(method, pool, goal, float(limit), arguments.seeds) for limit in arguments.seconds]
            print(f"| {name} | {method} |", *(f"{cell} |" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
