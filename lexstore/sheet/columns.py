"""The columns of the language maker's sheet, and what a saved row puts in them."""

from collections.abc import Collection, Mapping
from typing import Any

from lexstore.sources.header import Column
from lexstore.vocabulary.idea import Parts

TAB = "vocabulary"
STAMP = "lexstore"
DEFINITION = "definition"
MAX_IDEAS = 200_000
MAX_CELL = 32_767
"""The characters that a spreadsheet's cell holds."""

Row = dict[str, Any]

GLOSS_HEADINGS = ("gloss", "idea", "english", "english word", "local lang word", "local word", "concept", "meaning")
GLOSS = Column("gloss", required=True, headings=(*GLOSS_HEADINGS, "word"))
OTHER_HEADINGS = {"pos": ("part of speech",), "left": ("left_word",), "right": ("right_word",)}
EDITED = ("pos", "form", "left", "right", "status", "means", "banned", "max_uses")
"""The columns in which the user decides things."""
FILLED_IN = ("word", "quality", "precedents", "remark")
"""The columns that each export writes afresh. `word` repeats `form` where PolyGlot expects it."""


def yielding_heading(name: str) -> str:
    """The heading of one of our columns where the user has a column of that name."""
    return f"{STAMP} {name}"


def heading_beside(name: str, own: Collection[str]) -> str:
    return yielding_heading(name) if name in map(str.casefold, own) else name


def column(name: str) -> Column:
    headings = (yielding_heading(name), name, *OTHER_HEADINGS.get(name, ()))
    return Column(name, number=name == "max_uses", headings=headings)


def part_cells(parts: Parts | None) -> tuple[str | None, str | None]:
    """`left` and `right`. Of three parts, the first two stand in `left`."""
    return (" + ".join(parts[:-1]), parts[-1]) if parts else (None, None)


def saved_cells(saved: Mapping[str, Any]) -> Row:
    """A row of `vocabularies` in our columns, but for the stamp."""
    left, right = part_cells(saved["parts"])
    cells = {name: saved[name] for name in ("pos", "form", "means", "banned", "max_uses", "precedents", "remark")}
    return cells | {
        "gloss": saved["idea"],
        "word": saved["form"],
        "left": left,
        "right": right,
        "status": saved["idea"] and saved["status"],
        "quality": saved["quality"] and round(saved["quality"], 3),
    }


def definition_heading(own: Collection[str]) -> str | None:
    return next((heading for heading in own if heading.casefold() == DEFINITION), None)


def is_too_long(cell: object) -> bool:
    """Spreadsheets count in UTF-16."""
    return isinstance(cell, str) and 2 * len(cell) > MAX_CELL and len(cell.encode("utf-16-le")) > 2 * MAX_CELL
