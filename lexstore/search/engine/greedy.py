"""Vocabularies that need no compiled code: the one to start from, and one for a very early Ctrl-C."""

import numpy as np

from lexstore.arrays import Ints
from lexstore.search.engine.state_layout import ROOT, Layout


def take_in_order(layout: Layout, rows: Ints, limit: int) -> Ints:
    """Each word's row or ROOT, after taking each of `rows` that is legal by then, up to `limit` compounds."""
    words = layout.empty.words
    choices, uses, caps = words["row"].tolist(), words["uses"].tolist(), words["cap"].tolist()
    pairs: set[int] = set()
    columns = (layout.empty.rows[name][rows].tolist() for name in ("idea", "left", "right", "pair"))
    for row, idea, left, right, pair in zip(rows.tolist(), *columns, strict=True):
        if len(layout.pinned) + len(pairs) >= limit:
            break
        if choices[idea] >= 0 or uses[idea] or pair in pairs:
            continue
        if all(choices[part] < 0 and uses[part] < caps[part] for part in (left, right)):
            choices[idea] = row
            pairs.add(pair)
            uses[left] += 1
            uses[right] += 1
    return np.array(choices, dtype=np.int64)


def earlier_choices(layout: Layout, start: Ints) -> Ints:
    """What is still legal of the pool rows `start`."""
    return take_in_order(layout, np.flatnonzero(np.isin(layout.pool_rows, start)), layout.max_compounds)


def greedy_choices(layout: Layout, earlier: Ints) -> Ints:
    """The earlier choices, then the best rows as long as they are legal and wanted."""
    by_gain = np.argsort(-layout.empty.rows["gain"], kind="stable")
    rows = np.concatenate([earlier[earlier != ROOT], by_gain])
    return take_in_order(layout, rows, layout.min_compounds or layout.max_compounds)
