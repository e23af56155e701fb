"""Colours, markers and labels that mean the same in every figure."""

import re
from collections.abc import Iterable
from typing import Any

from matplotlib.axes import Axes

INK, GREY, ACCENT = "#222222", "#8a8f98", "#1f5673"

# Okabe and Ito's colours, which stay apart under colour blindness. The markers do the same for print in grey.
MODELS = {
    "baseline": (INK, "X"),
    "additive": ("#777777", "s"),
    "caoss": ("#E69F00", "^"),
    "cam": ("#0072B2", "o"),
    "cam_centroid": ("#56B4E9", "D"),
    "ngram": ("#009E73", "v"),
    "composer": ("#882255", "h"),
    "contrast": ("#CC79A7", "P"),
}
OTHER_MODEL = ("#D55E00", "*")
MAX_LABEL_LENGTH = 24
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def style(model: str) -> dict[str, Any]:
    color, marker = MODELS.get(model, OTHER_MODEL)
    return {"color": color, "marker": marker}


def ordered_models(models: Iterable[str]) -> list[str]:
    present = set(models)
    return [model for model in MODELS if model in present] + sorted(present - MODELS.keys())


def label(word: object, length: int = MAX_LABEL_LENGTH) -> str:
    """A user's word, short enough for a figure and without the characters that XML forbids."""
    text = UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", str(word))
    return text if len(text) <= length else f"{text[: length - 1]}…"


def label_rows(axes: Axes, names: Iterable[str]) -> None:
    """Make the panel a list of rows at y = 0, 1, ... Each name stands above its row, so it needs no margin."""
    row = 0
    for row, name in enumerate(names):
        axes.text(0.01, row - 0.2, name, transform=axes.get_yaxis_transform(), va="bottom")
    axes.set(ylim=(row + 0.5, -0.8), yticks=[])
    axes.spines["left"].set_visible(False)
