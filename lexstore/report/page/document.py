"""Puts the sections together as one HTML page."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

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
from lexstore.shell import command_line

FOLDER = Path(__file__).parent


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
        "formats": formats,
        "listing_data": listing_data,
        "command": lambda words: command_line("lexstore", *words, "--db", contents.file_name),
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
