"""The last cell of an exported row, which names the saved row that it came from."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any
from zlib import crc32

from lexstore.sheet.columns import STAMP
from lexstore.sheet.tabs import top_rows
from lexstore.vocabulary.idea import SUGGESTED, Idea, Parts
from lexstore.vocabulary.version import FROM_PARTS, GENERATED

PATTERN = re.compile(r"v(\d{1,9}) #(\d{1,9}) ([0-9a-f]{9}[ugpn])([xcrf]) (.+)", re.DOTALL)
RECORD_KEYS = {"name", "version", "gloss", "parts", "form", "status", "remark"}
UNKNOWN_PARTS = ("", "")


class Medium(StrEnum):
    """How a row was written, which says what may have happened to its cells."""

    WORKBOOK = "x"
    GUARDED_CSV = "c"
    RAW_CSV = "r"
    BESIDE_FORMULAS = "f"
    """In a workbook where the user's formulas kept some values out, so that a blank cell is no edit."""

    @property
    def is_csv(self) -> bool:
        return self in (Medium.GUARDED_CSV, Medium.RAW_CSV)


def checksum(text: str | None) -> str:
    return f"{crc32((text or '').encode()) % 4096:03x}"


def _checks(saved: Mapping[str, Any]) -> str:
    texts = (saved["idea"], " + ".join(saved["parts"] or ()), saved["form"])
    return "".join(map(checksum, texts)) + (saved["form_origin"] or "none")[0]


def stamp_text(about: Mapping[str, Any], position: int, saved: Mapping[str, Any], medium: Medium) -> str:
    return f"v{about['version']} #{position} {_checks(saved)}{medium} {about['name']}"


@dataclass(frozen=True)
class Stamp:
    name: str
    version: int
    medium: Medium
    position: int = 0
    checks: str = ""
    """Checksums of the gloss, the parts and the form, and the initial of the form's origin."""
    record: Mapping[str, Any] | None = None
    """What 0.1.0 wrote in place of a position and checksums: the row itself."""

    @property
    def origin(self) -> tuple[str, int]:
        return self.name, self.version

    def has_gloss(self, gloss: str | None) -> bool:
        return gloss == self.record["gloss"] if self.record else self.checks[:3] == checksum(gloss)

    def is_of(self, saved: Mapping[str, Any]) -> bool:
        """Another store may have a version of the same name and number."""
        if self.record:
            return (self.record["parts"], self.record["form"]) == (saved["parts"], saved["form"])
        return self.checks == _checks(saved)

    def recalled(self, gloss: str, parts: Parts | None, words: Iterable[str | None]) -> Idea:
        """The exported idea, as far as the stamp and its row's cells tell it where the store lacks the version."""
        if self.record:
            gloss, word, status = self.record["gloss"], self.record["form"], self.record["status"]
            parts = tuple(self.record["parts"]) if self.record["parts"] else None
            form = None if parts else word
            return Idea(gloss, form=form, parts=parts, status=status, settled=bool(word), earlier_word=word)
        if self.checks[3:6] != checksum(" + ".join(parts or ())):
            parts = None if self.checks[3:6] == checksum(None) else UNKNOWN_PARTS
        word = next((word for word in words if self.checks[6:9] == checksum(word)), None)
        form = None if self.checks[9] == FROM_PARTS[0] else word
        generated = bool(form) and self.checks[9] == GENERATED[0]
        return Idea(
            gloss, None, None, form, parts, SUGGESTED, generated=generated, settled=bool(word), earlier_word=word
        )


def has_stamps(file: Path) -> bool:
    """Whether a file that cannot be read has the heading of an export's last column."""
    if tops := top_rows(file):
        return any(STAMP in row for rows in tops.values() for row in rows)
    with file.open("rb") as text:
        return STAMP.encode() in text.readline(10_000).replace(b"\0", b"")


def read_stamp(cell: str | None) -> Stamp | None:
    if found := PATTERN.fullmatch(cell or ""):
        return Stamp(found[5], int(found[1]), Medium(found[4]), int(found[2]), found[3])
    try:
        record = json.loads(cell or "")
    except ValueError:
        return None
    if not isinstance(record, dict) or not record.keys() >= RECORD_KEYS:
        return None
    medium = Medium.GUARDED_CSV if record.get("guarded") else Medium.RAW_CSV
    return Stamp(record["name"], record["version"], medium, record=record)
