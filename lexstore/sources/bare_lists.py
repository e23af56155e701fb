"""Refuses a file without a header whose lines hold more than a word, so that no tag or markup becomes part of one."""

import re

from lexstore.errors import SourceError
from lexstore.language.parts_of_speech import part_of_speech
from lexstore.sources.grid import Grid
from lexstore.sources.source import Source

DOCUMENT = re.compile(r"<(!doctype|\?xml|html)\b|\{\\rtf|[\[{]\s*(\"|$)", re.IGNORECASE)
LIST_MARK = re.compile(r"([-*•·]\s|\d+[.)、](?!\d)).")
TOKEN_BREAK = re.compile(r"[\s/_:()\[\]]+")
CAPITAL_TAG = re.compile(r"[A-Z][A-Z\d$+-]*")
TRANSCRIPTION = re.compile(r"\S\s+(/.+/|\[.+\]|\(.+\))$")
LINES_PER_TAG = 4
"""Last tokens that recur this often are a closed set of tags, whatever they are called."""


def require_only_words(grid: Grid, source: Source) -> None:
    lines = {line: cells[0].strip() for line, cells in grid.preview}
    first = min(lines)
    if DOCUMENT.match(lines[first]):
        cause = (
            "this is a web page, XML, JSON or RTF, and no table. Save it as CSV, or as plain text with a word a line."
        )
        raise SourceError(source, cause, first)
    tokens = {line: list(filter(None, TOKEN_BREAK.split(text))) for line, text in lines.items()}
    divided = {line: parts for line, parts in tokens.items() if len(parts) > 1}
    has_few_endings = 1 < len({parts[-1] for parts in divided.values()}) <= len(divided) / LINES_PER_TAG
    annotated = [
        line
        for line, parts in divided.items()
        if has_few_endings or _is_tagged(parts) or LIST_MARK.match(lines[line]) or TRANSCRIPTION.search(lines[line])
    ]
    if 2 * len(annotated) > len(lines):
        cause = f"{lines[annotated[0]]!r} looks like a word with a tag or a mark."
        advice = "Put each in a column of its own, under a line of headings such as: word pos."
        if_whole = "If each line is one word as it stands, put a line with the heading word first."
        raise SourceError(source, f"{cause} {advice} {if_whole}", annotated[0])


def _is_tagged(tokens: list[str]) -> bool:
    is_in_capitals = "".join(tokens).isupper() and "".join(tokens).isascii()
    has_capital_tag = any(map(CAPITAL_TAG.fullmatch, (tokens[0], tokens[-1]))) and not is_in_capitals
    return has_capital_tag or bool(part_of_speech(tokens[-1]))
