"""Draws charts: as SVG elements for the page, and as files for a paper."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

from matplotlib import rcParams, style
from matplotlib.figure import Figure
from matplotlib.text import Text

from lexstore.report.page.blocks import Chart, Panel
from lexstore.report.page.checksum import BLANK_CHECKSUM
from lexstore.report.page.fonts import POSTSCRIPT_FAMILIES, installed_families

# One panel fits a journal's column, and two its page.
WIDTH, HEIGHT = 3.4, 2.7
# Measuring each panel's margins would double the time of a report.
MARGINS = {"left": 0.165, "right": 0.96, "bottom": 0.165, "top": 0.9}


@contextmanager
def _figure_style(settings: dict[str, Any]) -> Iterator[list[warnings.WarningMessage]]:
    """Starts from the defaults, as the user's own settings might send words to LaTeX."""
    styles: list[Any] = ["default", Path(__file__).with_name("figures.mplstyle"), settings]
    with style.context(styles), warnings.catch_warnings(record=True, action="always") as caught:
        yield caught


def panel_svg(panel: Panel, key: str) -> str:
    """Its labels stay text, which the reader's browser sets in its own fonts. `key` makes its ids unique."""
    with _figure_style({"svg.fonttype": "none", "svg.hashsalt": key}):
        figure = Figure((WIDTH, HEIGHT))
        panel(figure.subplots(gridspec_kw=MARGINS))
        drawn = io.StringIO()
        figure.savefig(drawn, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    svg = drawn.getvalue()
    # The page's style sheet has the rule that matplotlib would repeat in each panel.
    svg = re.sub(r"<style.*?</style>", "", svg[svg.index("<svg") :], count=1, flags=re.DOTALL)
    return re.sub(r"<[^>]+>(?:\s+(?=<))?", lambda tag: _compact(tag[0]), svg)


def _compact(tag: str) -> str:
    """Without the ids that every panel repeats, the choice of font, and digits finer than a screen."""
    tag = re.sub(r' id="[\w.]+_\d+"|font-family: [^;"]+;? ?', "", " ".join(tag.split()))
    return tag if "matrix(" in tag or "scale(" in tag else re.sub(r"(\.\d\d)\d+", r"\1", tag)


def chart_file(chart: Chart, format: str) -> tuple[bytes, set[str]]:
    """An SVG or PDF file that needs no fonts, and the characters in it that no installed font has."""
    columns = 3 if len(chart.panels) == 3 else min(len(chart.panels), 2)
    rows = ceil(len(chart.panels) / columns)
    families = installed_families()
    with _figure_style({"font.family": families}) as caught:
        figure = Figure((WIDTH * columns, HEIGHT * rows), layout="constrained")
        for place, panel in enumerate(chart.panels, 1):
            panel(figure.add_subplot(rows, columns, place))
        has_cjk = any(east_asian_width(letter) == "W" for text in figure.findobj(Text) for letter in text.get_text())
        # Journals want TrueType.
        rcParams["pdf.fonttype"] = 3 if has_cjk and set(families) & set(POSTSCRIPT_FAMILIES) else 42
        drawn = io.BytesIO()
        undated = {"Date" if format == "svg" else "CreationDate": None}
        figure.savefig(drawn, format=format, metadata={"Creator": BLANK_CHECKSUM, **undated})
    missing = re.findall(r"Glyph (\d+) ", " ".join(str(warning.message) for warning in caught))
    return drawn.getvalue(), {chr(int(code)) for code in missing}
