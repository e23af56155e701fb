"""The two steps of every edit: force a choice on an idea, then roll out the ideas that it disturbed."""

import numpy as np

from lexstore.search.engine.state import TOLERANCE, choose, count_effect, inner
from lexstore.search.engine.state_layout import BLOCKED, NOBODY, ROOT, State


@inner
def enqueue(state: State, idea: int) -> None:
    """Put an idea in the queue, once an edit."""
    word, totals = state.words[idea], state.totals[0]
    if word.queued_in != totals.edit and word.first_row < word.end_row:
        word.queued_in = totals.edit
        state.queue[totals.queued] = idea
        totals.queued += 1


@inner
def marginal_gain(state: State, idea: int) -> float:
    """What an idea's compound adds to the objective, the count aside.

    For a root, it is the least that a compound must add to make up for the change in the count.
    """
    totals, row = state.totals[0], state.words[idea].row
    if row == ROOT:
        return -count_effect(state, totals.count, totals.count + 1)
    compound = state.rows[row]
    uses = state.words[compound.left].uses + state.words[compound.right].uses
    return compound.gain - totals.penalty * (2 * uses - 2)


@inner
def enqueue_users(state: State, part: int) -> None:
    """Put in the queue the ideas that look better off with `part` than as they are."""
    word, penalty = state.words[part], state.totals[0].penalty
    for index in range(word.first_part_row, word.end_part_row):
        part_row = state.rows_by_part[index]
        load = state.load[part] + state.load[part_row.other_part]
        if load < BLOCKED and state.words[part_row.idea].uses == 0:
            idea = np.int64(part_row.idea)
            if part_row.gain - penalty * load > marginal_gain(state, idea):
                enqueue(state, idea)


@inner
def best_row(state: State, idea: int, floor: float, excluded: int) -> int:
    """The row for the root `idea` that adds most, and more than `floor`, and displaces nothing; else ROOT."""
    word, penalty = state.words[idea], state.totals[0].penalty
    least_cost = 2 * penalty if penalty >= 0 else -np.inf
    best = ROOT
    for row in range(word.first_row, word.end_row):
        compound = state.rows[row]
        if compound.gain - least_cost <= floor:
            break
        load = state.load[compound.left] + state.load[compound.right]
        value = compound.gain - penalty * load
        if value > floor and load < BLOCKED and row != excluded and state.pair_owner[compound.pair] == NOBODY:
            best, floor = row, value
    return best


@inner
def make_root(state: State, idea: int) -> None:
    """Make an idea a root. It, and any part that is left unused, may now become a compound."""
    row = state.words[idea].row
    if row != ROOT:
        choose(state, idea, ROOT)
        enqueue(state, idea)
        for side in range(2):
            part = np.int64(state.rows[row].right if side else state.rows[row].left)
            if state.words[part].uses == 0:
                enqueue(state, part)


@inner
def force(state: State, idea: int, row: int) -> None:
    """Give `idea` any of its rows, or ROOT, displacing whatever is in the way. The edit holds to that."""
    words, totals = state.words, state.totals[0]
    words[idea].held_in = totals.edit
    make_root(state, idea)
    if row == ROOT:
        enqueue_users(state, idea)
        return
    compound = state.rows[row]
    while words[idea].first_link != NOBODY:
        make_root(state, words[idea].first_link >> 1)
    if state.pair_owner[compound.pair] != NOBODY:
        make_root(state, np.int64(state.pair_owner[compound.pair]))
    left, right = np.int64(compound.left), np.int64(compound.right)
    left_was_compound, right_was_compound = words[left].row != ROOT, words[right].row != ROOT
    for side in range(2):
        part = right if side else left
        words[part].held_in = totals.edit
        make_root(state, part)
        if words[part].uses >= words[part].cap:
            make_root(state, words[part].first_link >> 1)
        elif words[part].first_link != NOBODY and totals.penalty > 0:
            enqueue(state, words[part].first_link >> 1)
    choose(state, idea, row)
    if left_was_compound:
        enqueue_users(state, left)
    if right_was_compound:
        enqueue_users(state, right)


@inner
def is_open(state: State, idea: int) -> bool:
    """Whether the current edit may still decide `idea`."""
    return state.words[idea].held_in != state.totals[0].edit


@inner
def roll_out(state: State) -> None:
    """Give each idea in the queue its best-scoring choice that displaces nothing."""
    totals = state.totals[0]
    position = 0
    while position < totals.queued:
        idea = state.queue[position]
        position += 1
        if is_open(state, idea) and state.words[idea].uses == 0:
            make_root(state, idea)
            choose(state, idea, best_row(state, idea, marginal_gain(state, idea) + TOLERANCE, ROOT))
            totals.rollout_moves += 1
