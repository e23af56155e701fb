"""Tells our own untouched output, which may be replaced, from a file that could hold someone's work.

Each page and figure names its creator, and the name ends in a digest of the rest of the file.
"""

import re
from hashlib import sha256
from pathlib import Path

from lexstore.output_files import replace_file, write_with_backup

CREATOR, DIGITS = "lexstore report", 16
BLANK_CHECKSUM = f"{CREATOR} {'0' * DIGITS}"
CHECKSUM = re.compile(rf"{CREATOR} [0-9a-f]{{{DIGITS}}}".encode())


def _with_checksum(content: bytes) -> bytes:
    digest = sha256(CHECKSUM.sub(b"", content, count=1)).hexdigest()[:DIGITS]
    return CHECKSUM.sub(f"{CREATOR} {digest}".encode(), content, count=1)


def write_with_checksum(path: Path, content: bytes) -> None:
    """`content` has a BLANK_CHECKSUM in it."""
    earlier = path.read_bytes() if path.is_file() else b""
    if CHECKSUM.search(earlier) and _with_checksum(earlier) == earlier:
        replace_file(path, _with_checksum(content))
    else:
        write_with_backup(path, _with_checksum(content))
