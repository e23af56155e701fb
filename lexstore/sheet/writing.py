"""Writes a vocabulary as a new sheet for the language maker, or as JSON."""

import io
import json
import re

import polars as pl

from lexstore.errors import LexstoreError
from lexstore.formatting import as_csv
from lexstore.sheet.columns import (
    DEFINITION,
    EDITED,
    MAX_CELL,
    STAMP,
    TAB,
    definition_heading,
    heading_beside,
    is_too_long,
    saved_cells,
)
from lexstore.sheet.stamps import Medium, stamp_text
from lexstore.sheet.statuses import CHOICES
from lexstore.vocabulary.version import Version

FIRST = ("word", "gloss", "pos", DEFINITION, *EDITED[1:])
"""PolyGlot imports the first four."""
LAST = ("quality", "precedents", "remark", STAMP)
PLAIN_NUMBER = re.compile(r"(0|-?[1-9]\d{0,9})|-?(0|[1-9]\d{0,4})\.\d{0,9}[1-9]", re.ASCII)


def require_fitting_cells(version: Version) -> None:
    for row in version.all_rows:
        if any(map(is_too_long, [*row.values(), *row["other"].values()])):
            gloss = (row["idea"] or "")[:40]
            raise LexstoreError(f"{gloss!r} has a cell of more than the {MAX_CELL:,} characters that a workbook holds.")


def sheet_frame(version: Version, medium: Medium) -> pl.DataFrame:
    headings = dict.fromkeys(heading for row in version.all_rows for heading in row["other"])
    own = [heading for heading in headings if heading.casefold() != DEFINITION]
    rows = []
    for position, saved in enumerate(version.all_rows, 1):
        cells = saved_cells(saved)
        cells[DEFINITION] = saved["other"].get(definition_heading(saved["other"])) or " + ".join(saved["parts"] or ())
        cells[STAMP] = saved["idea"] and stamp_text(version.about, position, saved, medium)
        first, last = ([None if cells[name] == "" else cells[name] for name in names] for names in (FIRST, LAST))
        rows.append([*first, *map(saved["other"].get, own), *last])
    own = [f"my {heading}" if heading.casefold() in ("gloss", STAMP) else heading for heading in own]
    kinds = {"max_uses": int, "quality": float}
    before, after = ({heading_beside(name, own): kinds.get(name, str) for name in names} for names in (FIRST, LAST))
    return pl.DataFrame(rows, before | dict.fromkeys(own, str) | after, orient="row")


def sheet_csv(version: Version, raw: bool) -> bytes:
    # Excel takes a CSV for UTF-8 only if it starts with a byte-order mark.
    sheet = sheet_frame(version, Medium.RAW_CSV if raw else Medium.GUARDED_CSV)
    return as_csv(sheet, raw).encode("utf-8" if raw else "utf-8-sig")


def sheet_xlsx(version: Version) -> bytes:
    from xlsxwriter import Workbook

    sheet = sheet_frame(version, Medium.WORKBOOK)
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        page = book.add_worksheet(TAB)
        # In a text column, a form such as -ka or 1/2 stays as it is typed.
        text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True, "num_format": "@"})
        for at, column in enumerate(sheet):
            is_text = column.dtype == pl.String and not len(FIRST) <= at < sheet.width - len(LAST)
            longest = column.cast(pl.String).str.len_chars().quantile(0.95) or 0
            page.set_column(at, at, min(max(longest, len(column.name) + 3, 12), 45), text if is_text else None)
            page.write_string(0, at, column.name, bold)
            for line, cell in enumerate(column, 1):
                if isinstance(cell, str) and (is_text or not PLAIN_NUMBER.fullmatch(cell)):
                    page.write_string(line, at, cell)
                elif cell is not None:
                    page.write_number(line, at, float(cell))
        status = FIRST.index("status")
        page.data_validation(1, status, sheet.height, status, {"validate": "list", "source": CHOICES})
        page.autofilter(0, 0, sheet.height, sheet.width - 1)
        page.freeze_panes(1, 2)
    return file.getvalue()


def vocabulary_json(version: Version) -> bytes:
    """As schemas/vocabulary.schema.json describes it."""
    about = version.about
    document = {key: about[key] for key in ("name", "version", "parent_version", "score", "settings")}
    document |= {"created_at": about["created_at"].isoformat() + "Z", "ideas": version.all_rows}
    return (json.dumps(document, ensure_ascii=False, indent=1) + "\n").encode()
