"""Reads what a store holds, and writes it as a page and as figures."""

from pathlib import Path
from typing import get_args

from lexstore.choices import FigureFormat
from lexstore.errors import LexstoreError, note, require_one_of
from lexstore.progress import Progress
from lexstore.report.page.blocks import Chart
from lexstore.report.page.checksum import write_with_checksum
from lexstore.report.page.document import page, sections_of
from lexstore.report.page.drawing import chart_file
from lexstore.report.page.fonts import font_advice
from lexstore.store.connection import reading
from lexstore.store.report_contents import read_contents


def report(
    path: Path, output: Path, figures: Path | None, figure_format: str, family: str | None, progress: Progress
) -> list[Path]:
    require_one_of("figure format", figure_format, get_args(FigureFormat))
    _check_paths(path, output, figures)
    with reading(path) as connection:
        contents = read_contents(connection, path.name, family)
    if contents.stale:
        note(f"{contents.stale} The report leaves out the figures made from them.")
    sections = sections_of(contents)
    progress("Drawing the page", None, "")
    files = {output: page(contents, sections).encode(errors="replace")}
    if figures is not None:
        charts = [block for section in sections for block in section.blocks if isinstance(block, Chart)]
        files |= _figure_files(charts, figures, figure_format, progress)
        figures.mkdir(parents=True, exist_ok=True)
    for file, content in files.items():
        write_with_checksum(file, content)
    return list(files)


def _check_paths(path: Path, output: Path, figures: Path | None) -> None:
    if output.exists() and path.exists() and output.samefile(path):
        raise LexstoreError(f"{output} is the store itself. Name another file for the report.")
    if output.suffix.lower() not in (".html", ".htm"):
        raise LexstoreError(f"The name of {output} must end in .html.")
    if output.is_dir():
        raise LexstoreError(f"{output} is a folder. Name a file for the report.")
    if not output.parent.is_dir() and output.parent != figures:
        raise LexstoreError(f"There is no folder {output.parent}.")
    if figures is not None and (figures.is_file() or figures.resolve() == output.resolve()):
        raise LexstoreError(f"{figures} is a file. Name a folder for the figures.")


def _figure_files(charts: list[Chart], folder: Path, format: str, progress: Progress) -> dict[Path, bytes]:
    files, missing = {}, set()
    for done, chart in enumerate(charts):
        progress("Drawing the figures", done / len(charts), chart.title)
        files[folder / f"{chart.name}.{format}"], without_font = chart_file(chart, format)
        missing |= without_font
    if missing:
        note(font_advice(missing))
    return files
