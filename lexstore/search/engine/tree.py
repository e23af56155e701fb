"""Monte Carlo tree search for a better way to build the neighbourhood of one idea.

A node is a choice for one idea: a row, or to be a root. The top of the tree changes the idea that the tree
starts from. That displaces compounds and frees roots, and each level below decides one idea so disturbed.
"""

from typing import Any

import numpy as np

from lexstore.arrays import Ints
from lexstore.search.engine.moves import force, is_open, marginal_gain, roll_out
from lexstore.search.engine.state import TOLERANCE, begin, improvement, inner, kernel, undo, uniform
from lexstore.search.engine.state_layout import MAX_DEPTH, NOBODY, ROOT, Records, State, record

NODE = record("parent first_child sibling children visits row next_idea is_full is_spent", "prior value")
SIMULATIONS_PER_TREE = 48
DISPLACEMENT = 0.5
"""The share of a displaced compound's worth that a choice is expected to lose."""
NO_CHOICE = -2
TOP: Any = np.int64(0)


def new_nodes() -> Records:
    """Room for one tree."""
    return np.zeros(SIMULATIONS_PER_TREE + 1, NODE)


@inner
def displacement(state: State, idea: int) -> float:
    """What it is expected to cost to take an idea's compound away."""
    return DISPLACEMENT * max(marginal_gain(state, idea) + state.totals[0].price, 0.0)


@inner
def prior(state: State, idea: int, row: int) -> float:
    """A quick estimate of a choice's merit, which orders a node's children."""
    totals = state.totals[0]
    if row == ROOT:
        return -totals.price
    compound, current = state.rows[row], state.words[idea].row
    value = compound.gain
    for side in range(3):
        other = np.int64(state.pair_owner[compound.pair] if side == 2 else compound.right if side else compound.left)
        if side < 2:
            uses = state.words[other].uses
            if current != ROOT and (state.rows[current].left == other or state.rows[current].right == other):
                uses -= 1
            value -= totals.penalty * (2 * uses + 1)
            if uses >= state.words[other].cap:
                value -= displacement(state, state.words[other].first_link >> 1)
        if other != NOBODY and other != idea and state.words[other].row != ROOT:
            if not is_open(state, other):
                return -np.inf
            value -= displacement(state, other)
    return value


@inner
def expand(state: State, nodes: Records, parent: int, child: int) -> bool:
    """Make `child` the parent's best-looking untried choice, if it has one."""
    node = nodes[parent]
    word, penalty = state.words[node.next_idea], state.totals[0].penalty
    last_prior, last_row = np.inf, ROOT
    if node.first_child != NOBODY:
        last_prior, last_row = nodes[node.first_child].prior, nodes[node.first_child].row
    best, best_prior = NO_CHOICE, -np.inf
    for index in range(word.first_row - 1, word.end_row):
        row = index if index >= word.first_row else ROOT
        if row != ROOT and penalty >= 0 and state.rows[row].gain - 2 * penalty <= best_prior:
            break
        if parent == TOP and row == word.row:
            continue
        value = prior(state, node.next_idea, row)
        if value > best_prior and (value < last_prior or (value == last_prior and row > last_row)):
            best, best_prior = row, value
    if best == NO_CHOICE:
        node.is_full = True
        return False
    new = nodes[child]
    new.parent, new.sibling, new.row, new.prior = parent, node.first_child, best, best_prior
    new.first_child, new.children, new.visits, new.value = NOBODY, 0, 0, -np.inf
    new.is_full = new.is_spent = False
    node.first_child = child
    node.children += 1
    return True


@inner
def select(nodes: Records, parent: int, exploration: float) -> int:
    """The child with the highest upper confidence bound (UCT), of those with something left to try."""
    best, best_bound = NOBODY, -np.inf
    log_visits = np.log(nodes[parent].visits + 1.0)
    child = nodes[parent].first_child
    while child != NOBODY:
        bound = nodes[child].value + exploration * np.sqrt(log_visits / nodes[child].visits)
        if bound > best_bound and not nodes[child].is_spent:
            best, best_bound = child, bound
        child = nodes[child].sibling
    return best


@inner
def descend(state: State, nodes: Records, fresh: int, exploration: float) -> int:
    """Play choices from the top of the tree down to the new node `fresh`, or to a dead end."""
    at, depth = TOP, 0
    while at != fresh:
        node = nodes[at]
        child = select(nodes, at, exploration)
        # Progressive widening: a node has about the square root of its visits in children.
        may_widen = child == NOBODY or node.children * node.children <= node.visits
        if may_widen and not node.is_full and expand(state, nodes, at, fresh):
            child = fresh
        if child == NOBODY:
            node.is_spent = True
            return at
        force(state, node.next_idea, nodes[child].row)
        at, depth = child, depth + 1
    nodes[at].next_idea = most_disturbed(state) if depth < MAX_DEPTH else NOBODY
    nodes[at].is_spent = nodes[at].next_idea == NOBODY
    return at


@inner
def most_disturbed(state: State) -> int:
    """A random open idea from the queue, with those that came first likelier."""
    found = NOBODY
    for position in range(state.totals[0].queued):
        idea = state.queue[position]
        if is_open(state, idea):
            found = idea
            if uniform(state) < 0.6:
                break
    return found


@kernel
def search_trees(state: State, nodes: Records, ideas: Ints, simulations: int, exploration: float) -> int:
    """Grow trees from random ideas, each until it finds an improvement, which is kept. Returns how many."""
    improvements = 0
    while simulations > 0:
        top = nodes[TOP]
        top.next_idea = ideas[int(uniform(state) * len(ideas))]
        top.parent, top.first_child, top.children, top.visits, top.value = NOBODY, NOBODY, 0, 0, -np.inf
        top.is_full = top.is_spent = False
        for fresh in range(1, len(nodes)):
            simulations -= 1
            begin(state)
            leaf = descend(state, nodes, fresh, exploration)
            roll_out(state)
            value = improvement(state)
            if value > TOLERANCE:
                improvements += 1
                break
            undo(state)
            if top.is_spent:
                break
            # Only the best vocabulary matters, so a node is worth its best simulation and not their mean.
            while leaf != NOBODY:
                nodes[leaf].visits += 1
                nodes[leaf].value = max(nodes[leaf].value, value)
                leaf = nodes[leaf].parent
    return improvements
