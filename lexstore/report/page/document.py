"""Puts the sections together as one HTML page."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lexstore import __version__
from lexstore.report.page.accuracy_section import accuracy_section
from lexstore.report.page.blocks import Remark, Section
from lexstore.report.page.checksum import BLANK_CHECKSUM
from lexstore.report.page.contents import Contents
from lexstore.report.page.drawing import panel_svg
from lexstore.report.page.fits_section import fits_section
from lexstore.report.page.latency_section import latency_section
from lexstore.report.page.lexicon_section import coverage_section, families_section
from lexstore.report.page.vocabulary_section import vocabulary_section
from lexstore.shell import quote

FOLDER = Path(__file__).parent
HEADINGS = {"aic": "AIC", "delta_aic": "ΔAIC", "r_squared": "R²", "sd": "SD", "edf": "EDF", "n": "n", "pos": "POS"}


def sections_of(contents: Contents) -> list[Section]:
    vocabularies = [vocabulary_section(saved, number) for number, saved in enumerate(contents.vocabularies, 1)]
    study = [
        coverage_section(contents),
        accuracy_section(contents),
        fits_section(contents.fitted),
        families_section(contents),
        latency_section(contents),
    ]
    if not vocabularies and contents.counts["edges"]:
        study.append(Section("Vocabulary", [Remark("No vocabulary is saved. To make one:", "search")]))
    return [section for section in (*vocabularies, *study) if section.blocks]


def page(contents: Contents, sections: list[Section]) -> str:
    environment = Environment(
        loader=FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "svg": panel_svg,
        "heading": _heading,
        "cell": _cell,
        "column_kind": _column_kind,
        "shell": quote,
    }
    script, styles = ((FOLDER / name).read_text("utf-8") for name in ("page.js", "page.css"))
    return environment.get_template("page.html").render(
        contents=contents,
        sections=sections,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        styles=styles,
        checksum=BLANK_CHECKSUM,
        version=__version__,
    )


def _heading(column: str) -> str:
    return HEADINGS.get(column) or column.replace("_", " ").capitalize()


def _column_kind(column: pl.Series) -> str:
    if column.dtype == pl.List:
        return "ideas"
    return "number" if column.dtype.is_numeric() else "text"


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.1f}" if abs(value) >= 100 else f"{value:.3f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else str(value)
