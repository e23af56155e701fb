"""Writes a vocabulary as the language maker's sheet, or as JSON."""

import io
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from lexstore.formatting import as_csv
from lexstore.sheet.reading import RECORD, TAB, record_of

Rows = Sequence[Mapping[str, Any]]

# PolyGlot imports the first four.
HEADINGS = ("word", "gloss", "pos", "definition", "form", "left", "right", "status", "means", "banned", "max_uses")
STATUS_CHOICES = ["suggested", "pinned", "root", "compound", "banned"]
PLAIN_NUMBER = re.compile(r"(0|-?[1-9]\d{0,9})|-?(0|[1-9]\d{0,4})\.\d{0,9}[1-9]", re.ASCII)


def _sheet(about: Mapping[str, Any], rows: Rows, guarded: bool) -> tuple[pl.DataFrame, list[str]]:
    """The sheet, and which of its columns are the user's own."""
    headings = dict.fromkeys(heading for row in rows for heading in row["other"])
    own = [heading for heading in headings if heading.casefold() != "definition"]
    cells = []
    for row in rows:
        record = record_of(about, row)
        parts = record["parts"]
        definition = next((cell for key, cell in row["other"].items() if key not in own and cell), None)
        cells.append(
            [
                *(row["form"], row["idea"], row["pos"], definition or (parts and " + ".join(parts)), row["form"]),
                *(row[key] for key in ("left_word", "right_word", "status", "means", "banned", "max_uses")),
                *map(row["other"].get, own),
                row["quality"] and round(row["quality"], 3),
                row["remark"],
                json.dumps(record | {"guarded": guarded}),
            ]
        )
    own = [f"my {heading}" if heading in HEADINGS else heading for heading in own]
    schema = dict.fromkeys([*HEADINGS, *own, "quality", "remark", RECORD], str) | {"max_uses": int, "quality": float}
    return pl.DataFrame(cells, schema, orient="row"), own


def sheet_csv(about: Mapping[str, Any], rows: Rows, raw: bool) -> bytes:
    # Excel takes a CSV for UTF-8 only if it starts with a byte-order mark.
    return as_csv(_sheet(about, rows, guarded=not raw)[0], raw).encode("utf-8" if raw else "utf-8-sig")


def sheet_xlsx(about: Mapping[str, Any], rows: Rows) -> bytes:
    from xlsxwriter import Workbook

    sheet, own = _sheet(about, rows, guarded=False)
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        page = book.add_worksheet(TAB)
        # In a text column, a form such as -ka or 1/2 stays as it is typed.
        text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True, "num_format": "@"})
        for at, column in enumerate(sheet):
            is_text = column.dtype == pl.String and column.name not in own
            longest = column.cast(pl.String).str.len_chars().quantile(0.95) or 0
            width = min(max(longest, len(column.name) + 3, 12), 45)
            page.set_column(at, at, width, text if is_text else None, {"hidden": column.name == RECORD})
            page.write_string(0, at, column.name, bold)
            for line, cell in enumerate(column, 1):
                if isinstance(cell, str) and (is_text or not PLAIN_NUMBER.fullmatch(cell)):
                    page.write_string(line, at, cell)
                elif cell is not None:
                    page.write_number(line, at, float(cell))
        status = HEADINGS.index("status")
        page.data_validation(1, status, sheet.height, status, {"validate": "list", "source": STATUS_CHOICES})
        page.autofilter(0, 0, sheet.height, sheet.width - 1)
        page.freeze_panes(1, 2)
    return file.getvalue()


def vocabulary_json(about: Mapping[str, Any], rows: Rows) -> bytes:
    """As schemas/vocabulary.schema.json describes it."""
    document = {key: about[key] for key in ("name", "version", "parent_version", "score", "settings")}
    document |= {"created_at": about["created_at"].isoformat() + "Z", "ideas": list(rows)}
    return (json.dumps(document, ensure_ascii=False, indent=1) + "\n").encode()
