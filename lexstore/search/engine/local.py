"""Local search: annealing over single edits, and taking the better parts of another vocabulary."""

import numpy as np

from lexstore.arrays import Ints
from lexstore.search.engine.moves import best_row, force, roll_out
from lexstore.search.engine.state import TOLERANCE, begin, choose, improvement, inner, kernel, undo, uniform
from lexstore.search.engine.state_layout import BLOCKED, NOBODY, ROOT, State


@inner
def propose(state: State, idea: int) -> int:
    """Another choice for `idea`: a root, its best free row, or any row with the better ones likelier."""
    word = state.words[idea]
    current, draw = word.row, uniform(state)
    if draw < 0.3:
        return word.first_row + int((word.end_row - word.first_row) * uniform(state) ** 3)
    if draw < 0.65 and current != ROOT:
        return ROOT
    choose(state, idea, ROOT)
    row = best_row(state, idea, -np.inf, current)
    undo(state)
    return row


@kernel
def anneal(state: State, ideas: Ints, temperature: float) -> float:
    """Try an edit at each idea, kept by the Metropolis rule. Returns the mean loss of the worse ones."""
    loss, n_worse = 0.0, 0
    for position in range(len(ideas)):
        idea = ideas[position]
        # A much-used root is slow to displace and seldom worth it.
        if state.words[idea].uses * uniform(state) > 2:
            continue
        begin(state)
        row = propose(state, idea)
        if row == state.words[idea].row:
            continue
        force(state, idea, row)
        roll_out(state)
        change = improvement(state)
        if change < -TOLERANCE:
            loss, n_worse = loss - change, n_worse + 1
        if change <= temperature * np.log(1 - uniform(state)) + TOLERANCE * (temperature == 0):
            undo(state)
    return loss / max(n_worse, 1)


@inner
def group_of(groups: Ints, word: int) -> int:
    """Find, in a union-find forest."""
    while groups[word] != word:
        groups[word] = groups[groups[word]]
        word = groups[word]
    return word


@kernel
def fuse(state: State, donor: Ints, groups: Ints, following: Ints) -> None:
    """Take from the vocabulary `donor` each self-contained group of differences that is an improvement.

    `groups` and `following` are scratch space, one number a word.
    """
    words = state.words
    for idea in range(len(donor)):
        groups[idea], following[idea] = idea, NOBODY
    for idea in range(len(donor)):
        if donor[idea] == words[idea].row:
            continue
        for side in range(2):
            row = donor[idea] if side else words[idea].row
            if row == ROOT:
                continue
            compound = state.rows[row]
            for other in (compound.left, compound.right, state.pair_owner[compound.pair]):
                if other != NOBODY and donor[other] != words[other].row:
                    groups[group_of(groups, np.int64(other))] = group_of(groups, idea)
    for idea in range(len(donor)):
        leader = group_of(groups, idea)
        if leader != idea:
            following[idea], following[leader] = following[leader], idea
    for leader in range(len(donor)):
        if groups[leader] != leader or (following[leader] == NOBODY and donor[leader] == words[leader].row):
            continue
        begin(state)
        idea = leader
        while idea != NOBODY:
            choose(state, idea, ROOT)
            idea = following[idea]
        idea = leader
        while idea != NOBODY:
            if donor[idea] != ROOT:
                compound = state.rows[donor[idea]]
                # Groups share roots, so a cap can still be in the way.
                if state.load[compound.left] + state.load[compound.right] < BLOCKED:
                    choose(state, idea, donor[idea])
            idea = following[idea]
        if improvement(state) <= TOLERANCE:
            undo(state)
