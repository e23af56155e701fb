"""Running the workers in rounds, within a budget."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import numpy as np

from lexstore.search.engine.greedy import earlier_choices, greedy_choices
from lexstore.search.engine.state_layout import lay_out
from lexstore.search.engine.worker import Solution, Worker
from lexstore.search.problem import Budget, Goal, Outcome, Pool, score

Progress = Callable[[float, float], None]

N_WORKERS = 2
"""Fixed, so that the result does not depend on the machine."""
SHORTEST_ROUND, LONGEST_ROUND = 4, 32
"""The iterations that a worker makes before the workers' vocabularies are combined."""
REPORT_SECONDS = 0.1


def solve(pool: Pool, goal: Goal, budget: Budget, on_progress: Progress | None = None) -> Outcome:
    """Search for the best legal vocabulary. Ctrl-C ends the search early with the best one so far.

    `on_progress` is called in the caller's thread with the fraction done and the best score.
    """
    search = None
    try:
        search = Search(pool, goal, budget, on_progress)
        return search.run()
    except KeyboardInterrupt:
        return (search or Search(pool, goal, budget)).outcome(interrupted=True)


def default_iterations(n_ideas: int, n_rows: int) -> int:
    """Small pools need few. An iteration's cost grows with the pool, so the largest get fewer again."""
    affordable = 600_000_000 // (n_rows + 20 * n_ideas + 1)
    return max(100, min(8 * n_ideas, 1000, affordable))


class Search:
    """One search. Workers meet only between rounds, so thread timing cannot change the result."""

    def __init__(
        self,
        pool: Pool,
        goal: Goal,
        budget: Budget,
        on_progress: Progress | None = None,
        worker_type: type[Worker] = Worker,
    ) -> None:
        self.began = time.perf_counter()
        self.pool, self.goal, self.on_progress = pool, goal, on_progress
        self.layout = lay_out(pool, goal)
        self.earlier = earlier_choices(self.layout, goal.start)
        self.seconds = math.inf if budget.seconds is None else budget.seconds
        self.iterations: float = math.inf if budget.iterations is None else budget.iterations
        if budget.seconds is None and budget.iterations is None:
            self.iterations = default_iterations(len(self.layout.ideas), len(self.layout.pool_rows))
        seeds = np.random.SeedSequence(budget.seed % 2**64).spawn(N_WORKERS)
        self.workers = [worker_type(self.layout, seed) for seed in seeds]
        self.done = [0] * N_WORKERS
        self.stop = threading.Event()
        self.best: Solution | None = None
        self.trace: list[tuple[float, int, float]] = []
        self.last_iteration_ended = 0.0
        self.closing_seconds = 0.0
        """How long it last took to combine the vocabularies, which is kept back from `seconds`."""

    def run(self) -> Outcome:
        """Search until the budget is spent."""
        if len(self.layout.ideas):
            self._compile()
            with ThreadPoolExecutor(N_WORKERS) as threads:
                try:
                    self.last_iteration_ended = self._elapsed()
                    best = self._in_parallel(threads, lambda index: self.workers[index].start(self.earlier))
                    while self._progress(sum(self.done)) < 1:
                        best = self._in_parallel(threads, partial(self._round, best))
                finally:
                    self.stop.set()
        outcome = self.outcome(interrupted=False)
        if self.on_progress:
            self.on_progress(1.0, outcome.score)
        return outcome

    def outcome(self, interrupted: bool) -> Outcome:
        """The best vocabulary so far."""
        choices = self.best.choices if self.best else greedy_choices(self.layout, self.earlier)
        rows = self.layout.in_pool(choices)
        seconds, iterations, reached = self._elapsed(), sum(self.done), score(self.pool, self.goal, rows)
        trace = [*self.trace, (seconds, iterations, reached)]
        return Outcome(rows, reached, iterations, seconds, trace, interrupted)

    def _compile(self) -> None:
        """Off the clock, and off the main thread, where LLVM's callbacks would swallow a Ctrl-C."""
        compiling = time.perf_counter()
        try:
            with ThreadPoolExecutor(1) as thread:
                for warm_up in self.workers[0].warm_ups():
                    thread.submit(warm_up).result()
        finally:
            self.began += time.perf_counter() - compiling

    def _in_parallel(self, threads: ThreadPoolExecutor, job: Callable[[int], Solution]) -> Solution:
        """Run `job` for each worker, and combine what they find into the new best vocabulary."""
        futures = [threads.submit(job, index) for index in range(N_WORKERS)]
        while wait(futures, REPORT_SECONDS).not_done:
            self._report()
        best, *others = (future.result() for future in futures)
        for other in others:
            self.workers[0].adopt(other)
            best = self.workers[0].combine(best)
        if self.best is None or best.beats(self.best):
            self.best = best
            reached = score(self.pool, self.goal, self.layout.in_pool(best.choices))
            self.trace.append((self._elapsed(), sum(self.done), reached))
        self._report()
        self.closing_seconds = min(self._elapsed() - self.last_iteration_ended, self.seconds / 4)
        return self.best

    def _round(self, best: Solution, index: int) -> Solution:
        worker = self.workers[index]
        worker.adopt(best)
        for _ in range(int(min(max(self.iterations / 32, SHORTEST_ROUND), LONGEST_ROUND))):
            # Workers take the iterations in turn, and never look at each other's count.
            progress = self._progress(self.done[index] * N_WORKERS + index)
            if progress >= 1 or self.stop.is_set():
                break
            worker.iterate(progress)
            self.done[index] += 1
        self.last_iteration_ended = self._elapsed()
        return best if self.stop.is_set() else worker.best_solution()

    def _progress(self, iterations: int) -> float:
        elapsed, seconds = self._elapsed(), self.seconds - self.closing_seconds
        if iterations >= self.iterations or elapsed >= seconds:
            return 1.0
        return max(iterations / self.iterations, elapsed / seconds)

    def _elapsed(self) -> float:
        return time.perf_counter() - self.began

    def _report(self) -> None:
        if self.on_progress and self.trace:
            self.on_progress(self._progress(sum(self.done)), self.trace[-1][2])
