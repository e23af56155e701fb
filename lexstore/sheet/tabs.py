"""Finds the tabs of a workbook that hold ideas."""

import io
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from lexstore.errors import first_few, note, option
from lexstore.sheet.columns import EDITED, GLOSS, STAMP, TAB
from lexstore.sources.source import Source

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
ROWS_SEARCHED = 20


def is_workbook(data: object) -> bool:
    return isinstance(data, Path) and data.suffix.lower() in SUFFIXES


def tab_names(file: Path) -> list[str]:
    """None for a file that is missing or is no workbook."""
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(file.read_bytes())).sheet_names
    except (CalamineError, OSError):
        return []


def top_rows(file: Path) -> dict[str, list[set[str]]]:
    """Each tab's text in the rows where its headings may stand."""
    if not (names := tab_names(file)):
        return {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.read_bytes()))
        tops = {
            tab: book.get_sheet_by_name(tab, load_merged_cells=False).to_python(nrows=ROWS_SEARCHED) for tab in names
        }
    except CalamineError:
        return {}
    return {tab: [{str(cell).strip().casefold() for cell in row} - {""} for row in top] for tab, top in tops.items()}


def idea_tabs(source: Source) -> list[str]:
    """Those that an export filled, or else the tab `vocabulary`, or else those with the likeliest heading of glosses.

    With none, the table reader chooses, or says what is wrong with the file.
    """
    tops = top_rows(Path(str(source.data)))
    named = source.columns.get("gloss")
    stamped, *tiers = (
        _headers(tops, name) for name in (STAMP, *([str(named).casefold()] if named else GLOSS.headings))
    )
    likeliest = next(filter(None, tiers), {})
    ours = [tab for tab in stamped or tops if tab.casefold() == TAB]
    chosen = ours or list(stamped) or _alike(likeliest)
    if unread := [tab for tab in likeliest if tab not in chosen]:
        read, rest = (first_few(map(repr, tabs)) for tabs in (chosen, unread))
        note(f"{source}: read the tab {read}, and not {rest}. To read another, give {option('sheet', unread[0])}.")
    return chosen


def _headers(tops: dict[str, list[set[str]]], heading: str) -> dict[str, set[str]]:
    found = {tab: next((row for row in rows if heading in row), None) for tab, rows in tops.items()}
    return {tab: header for tab, header in found.items() if header}


def _alike(headers: dict[str, set[str]]) -> list[str]:
    """The tab with the most of our columns, and those that share most headings with it, as PolyGlot's tabs do."""
    main = max(headers.values(), key=lambda header: len(header.intersection(EDITED)), default=set())
    return [
        tab
        for tab, header in headers.items()
        if header == main or 2 * len(header & main) > max(min(len(header), len(main)), 2)
    ]
