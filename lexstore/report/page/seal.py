"""Tells our own untouched output, which may be replaced, from a file that could hold someone's work.

Each page and figure names its creator, and the name ends in a digest of the rest of the file.
"""

import re
from hashlib import sha256
from pathlib import Path

from lexstore.output_files import write_with_backup

CREATOR, DIGITS = "lexstore report", 16
BLANK_SEAL = f"{CREATOR} {'0' * DIGITS}"
SEAL = re.compile(rf"{CREATOR} [0-9a-f]{{{DIGITS}}}".encode())


def _sealed(content: bytes) -> bytes:
    digest = sha256(SEAL.sub(b"", content, count=1)).hexdigest()[:DIGITS]
    return SEAL.sub(f"{CREATOR} {digest}".encode(), content, count=1)


def write_sealed(path: Path, content: bytes) -> None:
    """`content` has a BLANK_SEAL in it."""
    earlier = path.read_bytes() if path.is_file() else b""
    if SEAL.search(earlier) and _sealed(earlier) == earlier:
        path.write_bytes(_sealed(content))
    else:
        write_with_backup(path, _sealed(content))
