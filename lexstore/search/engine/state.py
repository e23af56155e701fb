"""Changing a vocabulary one idea at a time, valuing the change, and undoing it."""

import numpy as np
from numba import njit

from lexstore.arrays import Ints
from lexstore.compiled import cached
from lexstore.search.engine.state_layout import BLOCKED, NOBODY, ROOT, State

# No kernel allocates, so reference counting is off: it would take most of the time of a call.
kernel = cached(_nrt=False, error_model="numpy", no_cfunc_wrapper=True)
"""For functions that Python calls."""
inner = njit(_nrt=False, error_model="numpy", no_cfunc_wrapper=True, no_cpython_wrapper=True)
"""For functions that only kernels call. Python must not: they have no entry point for it."""

TOLERANCE = 1e-11


@inner
def uniform(state: State) -> float:
    """A random number from 0 up to 1, by SplitMix64. The stream belongs to the state, not to a thread."""
    totals = state.totals[0]
    bits = np.uint64(totals.random) + np.uint64(0x9E3779B97F4A7C15)
    totals.random = bits
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits >> np.uint64(11)) * 2.0**-53


@inner
def put(state: State, idea: int, row: int) -> None:
    """Give `idea` a legal row, or make it a ROOT, without noting it in the journal."""
    words, links, totals = state.words, state.links, state.totals[0]
    for step in range(-1, 2, 2):  # Take the old row away, then add the new one.
        index = words[idea].row if step < 0 else row
        if index == ROOT:
            continue
        compound = state.rows[index]
        totals.count += step
        totals.gain += step * compound.gain
        state.pair_owner[compound.pair] = NOBODY if step < 0 else idea
        for link in range(2 * idea, 2 * idea + 2):
            part = compound.right if link & 1 else compound.left
            root = words[part]
            totals.squares += 2 * step * root.uses + 1
            root.uses += step
            state.load[part] = 2 * root.uses + 1 if root.uses < root.cap else BLOCKED
            if step > 0:
                links[link].previous, links[link].next = NOBODY, root.first_link
                if root.first_link != NOBODY:
                    links[root.first_link].previous = link
                root.first_link = link
                continue
            previous, following = links[link].previous, links[link].next
            if previous == NOBODY:
                root.first_link = following
            else:
                links[previous].next = following
            if following != NOBODY:
                links[following].previous = previous
    word = words[idea]
    word.row = row
    state.load[idea] = 2 * word.uses + 1 if row == ROOT and word.uses < word.cap else BLOCKED


@inner
def choose(state: State, idea: int, row: int) -> None:
    """`put`, as a part of the current edit."""
    totals = state.totals[0]
    if state.words[idea].row != row:
        change = state.journal[totals.changes]
        change.idea, change.row = idea, state.words[idea].row
        totals.changes += 1
        put(state, idea, row)


@inner
def begin(state: State) -> None:
    """Keep all changes so far and open a new edit."""
    totals = state.totals[0]
    totals.edit += 1
    totals.changes = totals.queued = 0
    totals.gain_before, totals.squares_before, totals.count_before = totals.gain, totals.squares, totals.count


@inner
def undo(state: State) -> None:
    """Take back the current edit."""
    totals = state.totals[0]
    while totals.changes:
        totals.changes -= 1
        change = state.journal[totals.changes]
        put(state, change.idea, change.row)
    totals.gain = totals.gain_before


@inner
def count_effect(state: State, before: int, after: int) -> float:
    """What it is worth to go from one number of compounds to another."""
    totals = state.totals[0]
    excess_before = max(totals.low - before, before - totals.high, 0)
    excess_after = max(totals.low - after, after - totals.high, 0)
    growth = excess_after * excess_after - excess_before * excess_before
    return totals.price * (after - before) - totals.stiffness * growth


@inner
def improvement(state: State) -> float:
    """What the current edit has added to the objective."""
    totals = state.totals[0]
    reuse = totals.penalty * (totals.squares - totals.squares_before)
    return totals.gain - totals.gain_before - reuse + count_effect(state, totals.count_before, totals.count)


@kernel
def restore(state: State, choices: Ints) -> None:
    """Become the legal vocabulary that gives each word the row in `choices`."""
    for idea in range(len(choices)):
        if state.words[idea].row != choices[idea]:
            put(state, idea, ROOT)
    for idea in range(len(choices)):
        if state.words[idea].row != choices[idea]:
            put(state, idea, choices[idea])
