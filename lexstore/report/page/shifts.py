"""A family's shift vectors in two dimensions."""

from functools import partial
from unicodedata import east_asian_width

import numpy as np
from matplotlib.axes import Axes

from lexstore.arrays import Floats, unit_rows
from lexstore.report.page.blocks import Chart
from lexstore.report.page.contents import Family
from lexstore.report.page.figure_style import GREY, INK, label, style
from lexstore.report.page.wording import plural

MAX_LABELS = 16
# The room that a narrow character takes, as shares of the panel.
CHARACTER_WIDTH, LINE_HEIGHT = 0.023, 0.07


def shifts_chart(families: list[Family]) -> Chart:
    caption = "A dot is a compound minus its other constituent. The arrow is their mean, which CAM adds."
    return Chart("family-shifts", "Shift vectors", caption, [partial(_shifts, family) for family in families])


def project(shifts: Floats) -> Floats:
    """Coordinates along the mean shift, and along the direction across it in which the shifts differ most."""
    direction = unit_rows(shifts.mean(axis=0, keepdims=True))[0]
    along = shifts @ direction
    rest = shifts - np.outer(along, direction)
    across = rest @ np.linalg.svd(rest, full_matrices=False)[2][0]
    return np.column_stack([along, across if across[0] >= 0 else -across])


def _shifts(family: Family, axes: Axes) -> None:
    points = project(family.shifts)
    tip = points[:, 0].mean()
    axes.plot(*points.T, "o", color=style("cam")["color"], markersize=3, alpha=0.3, markeredgewidth=0)
    axes.plot(0, 0, "+", color=GREY)
    axes.annotate("", (tip, 0), (0, 0), arrowprops={"arrowstyle": "-|>", "color": INK, "shrinkA": 0, "shrinkB": 0})
    axes.margins(0.12)
    along, across = np.square(points).sum(axis=0) / (np.square(family.shifts).sum() or 1)
    axes.set_title(f"{label(family.constituent)} on the {family.position}: {plural(len(points), 'compound')}")
    axes.set(
        xlabel=f"Along the mean ({along:.0%} of the sum of squares)", ylabel=f"Main direction across it ({across:.0%})"
    )
    _label_points(axes, family.words, points)


def _label_points(axes: Axes, words: list[str], points: Floats) -> None:
    """As many of the first words as find room."""
    low, high = np.transpose([axes.get_xlim(), axes.get_ylim()])
    (start, level), (end, _) = (np.array([[0, 0], [points[:, 0].mean(), 0]]) - low) / (high - low)
    # The middle and half the width of each label. The arrow comes first, as if it were one.
    taken = [((start + end) / 2, level - LINE_HEIGHT / 2, (end - start) / 2)]
    for word, point, (x, y) in zip(map(label, words), points, (points - low) / (high - low), strict=True):
        half = CHARACTER_WIDTH * sum(1 + (east_asian_width(character) == "W") for character in word) / 2
        x = np.clip(x, half, 1 - half)
        if any(abs(x - u) < half + other and abs(y - v) < LINE_HEIGHT for u, v, other in taken):
            continue
        axes.text(x, y + 0.015, word, transform=axes.transAxes, ha="center", va="bottom", fontsize=7)
        axes.plot(*point, "o", color=style("cam")["color"], markersize=3)
        taken.append((x, y, half))
        if len(taken) > MAX_LABELS:
            return
