"""Puts the sections together as one HTML page."""

from collections.abc import Callable
from pathlib import Path

from lexstore import __version__
from lexstore.report.page.accuracy_section import accuracy_section
from lexstore.report.page.blocks import Remark, Section
from lexstore.report.page.cells import formats, listing_data
from lexstore.report.page.checksum import BLANK_CHECKSUM
from lexstore.report.page.contents import Contents
from lexstore.report.page.drawing import panel_svg
from lexstore.report.page.fits_section import fits_section
from lexstore.report.page.latency_section import latency_section
from lexstore.report.page.lexicon_section import coverage_section, families_section
from lexstore.report.page.vocabulary_section import vocabulary_section
from lexstore.report.page.words_section import words_section
from lexstore.report.templates import render
from lexstore.shell import command_line

TEMPLATE = Path(__file__).with_name("page.html")


def sections_of(contents: Contents) -> list[Section]:
    alone = len(contents.vocabularies) == 1
    vocabularies = [vocabulary_section(saved, number, alone) for number, saved in enumerate(contents.vocabularies, 1)]
    study = [
        coverage_section(contents),
        words_section(contents),
        accuracy_section(contents),
        fits_section(contents.fitted),
        families_section(contents),
        latency_section(contents),
    ]
    if not vocabularies and contents.counts["edges"]:
        study.append(Section("Vocabulary", [Remark("No vocabulary is saved. To make one:", ["search"])]))
    return [section for section in (*vocabularies, *study) if section.blocks]


def page(contents: Contents, sections: list[Section]) -> str:
    filters: dict[str, Callable[..., object]] = {
        "kind": lambda block: type(block).__name__,
        "svg": panel_svg,
        "formats": formats,
        "listing_data": listing_data,
        "command": lambda words: command_line("lexstore", *words, "--db", contents.file_name),
    }
    return render(
        TEMPLATE,
        filters,
        contents=contents,
        sections=sections,
        checksum=BLANK_CHECKSUM,
        version=__version__,
    )
