"""Newton's method for log smoothing parameters, safeguarded as in mgcv (Wood 2011)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np

from lexstore.arrays import Floats

TOLERANCE = 1e-3
MOST_ERROR = 0.8
LONGEST_STEP, MOST_STEPS, MOST_HALVINGS = 5.0, 200, 20


@dataclass(frozen=True)
class Derivatives:
    value: float
    gradient: Floats
    hessian: Floats

    def __add__(self, other: "Derivatives") -> "Derivatives":
        return Derivatives(self.value + other.value, self.gradient + other.gradient, self.hessian + other.hessian)

    @property
    def is_stationary(self) -> bool:
        return bool((np.abs(self.gradient) <= TOLERANCE).all())


class Scored(Protocol):
    @property
    def score(self) -> Derivatives: ...


State = TypeVar("State", bound=Scored)


def minimise(evaluate: Callable[[Floats], State], start: Floats) -> State:
    """The state at a local minimum of its score, or where no step lowers it.

    A tensor's score often has several minima. Short, well-predicted steps keep to the one that mgcv finds.
    """
    point, state = start, evaluate(start)
    for _ in range(MOST_STEPS):
        score = state.score
        if score.is_stationary:
            break
        moves = [_descend(evaluate, point, score, _step(score))]
        if np.linalg.eigvalsh(score.hessian)[0] < -TOLERANCE:
            moves.append(_descend(evaluate, point, score, -score.gradient / np.abs(score.gradient).max()))
        found = [move for move in moves if move]
        if not found:
            break
        point, state = min(found, key=lambda move: move[1].score.value)
    return state


def _descend(
    evaluate: Callable[[Floats], State], point: Floats, score: Derivatives, step: Floats
) -> tuple[Floats, State] | None:
    """Halves the step until the score falls, and by about as much as its derivatives predict."""
    for halvings in range(MOST_HALVINGS):
        trial = evaluate(point + step)
        change = trial.score.value - score.value
        predicted = float(step @ (score.gradient + score.hessian @ step / 2))
        error = abs(change - predicted) / (max(abs(change), abs(predicted)) + TOLERANCE)
        if change < 0 and (error < MOST_ERROR or halvings > 4):
            return point + step, trial
        step = step / 2
    return None


def positive_inverse(hessian: Floats) -> Floats:
    """The inverse with every curvature made positive, so that a step by it goes downhill."""
    curvatures, directions = np.linalg.eigh(hessian)
    return directions / np.abs(curvatures).clip(1e-7) @ directions.T


def _step(score: Derivatives) -> Floats:
    # The score flattens out as a smooth becomes a straight line. Such a parameter stays, or it would grow for ever.
    moving = np.maximum(np.abs(score.gradient), np.abs(score.hessian.diagonal())) > TOLERANCE / 3
    step = np.zeros(len(moving))
    step[moving] = -positive_inverse(score.hessian[np.ix_(moving, moving)]) @ score.gradient[moving]
    return step / max(1, np.abs(step).max() / LONGEST_STEP)
