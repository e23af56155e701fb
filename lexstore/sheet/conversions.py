"""Recognises what a spreadsheet program makes of a CSV's cells when it opens and saves them."""

import math
import re
import unicodedata
from contextlib import suppress

GUARD = re.compile(r"^'(?='*[=+\-@\t\r])")
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    rf"(\d{{1,4}}[-/.:]\d{{1,4}}([-/.:]\d{{1,4}})?|\d{{1,4}}[-/. ]*{MONTH}([-/. ]*\d{{1,4}})?|{MONTH}[-/. ]*\d{{1,4}})"
    r"([ T]\d\d?:\d\d(:\d\d)?)?( ?[ap]m)?",
    re.IGNORECASE,
)
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?%?", re.IGNORECASE | re.ASCII)
ERROR = re.compile(r"#(NAME\?|N/A|VALUE!|REF!|DIV/0!|NUM!|NULL!|ERROR!)|Err:\d{3}")
SHOWN_DIGITS = 5e-3
"""Scientific notation shows three digits."""


def unguarded(cell: str) -> str:
    return GUARD.sub("", cell)


def has_lost_letters(seen: str, written: str) -> bool:
    return seen.count("?") > written.count("?") and _is_narrowed(seen, written)


def is_converted(seen: str, written: str, letters_are_lost: bool = False) -> bool:
    """`letters_are_lost` says that the file was saved in a narrow encoding, which also drops accents."""
    if written.casefold() in ("true", "false"):
        return seen in (written.upper(), written.lower())
    if ERROR.fullmatch(seen):
        return written.startswith(tuple("=+-@"))
    if NUMBER.fullmatch(written) and NUMBER.fullmatch(seen):
        return math.isclose(_value(seen), _value(written), rel_tol=SHOWN_DIGITS if "E" in seen else 1e-14)
    if DATE.fullmatch(written) and DATE.fullmatch(seen):
        return _shape(seen) != _shape(written) and _numbers(written) & _numbers(seen) != set()
    if has_lost_letters(seen, written) or (letters_are_lost and _is_narrowed(seen, written)):
        return True
    with suppress(UnicodeError):
        return written.encode().decode("cp1252") == seen
    return False


def _value(number: str) -> float:
    return float(number.replace(",", ".").removesuffix("%"))


def _shape(date: str) -> str:
    """A date that is retyped keeps its shape, and one that is converted does not."""
    return re.sub(r"[a-z]", "a", re.sub(r"\d", "0", date))


def _numbers(date: str) -> set[int]:
    return {int(digits) % 100 for digits in re.findall(r"\d+", date)}


def _is_narrowed(seen: str, written: str) -> bool:
    at = 0
    for letter in written:
        lost = ["??"] * (ord(letter) > 0xFFFF) + ["?", unicodedata.normalize("NFD", letter)[0]]
        shown = next((one for one in [letter, *([] if letter.isascii() else lost)] if seen.startswith(one, at)), None)
        if shown is None:
            return False
        at += len(shown)
    return at == len(seen)
