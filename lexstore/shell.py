"""Writes a command so that the user can paste it into their shell."""

import re
import shlex
import sys


def command_line(*words: object) -> str:
    quoted = [quote(str(word)) for word in words]
    # PowerShell takes a quoted first word for a string, unless its call operator stands before it.
    needs_call = sys.platform == "win32" and quoted[0] != str(words[0])
    return " ".join(["&", *quoted] if needs_call else quoted)


def quote(word: str) -> str:
    """Double quotes where they will do, since every shell reads them alike, cmd.exe included."""
    if sys.platform != "win32":
        plain, expands = r"[\w./:-]+", r'["$`!\\]'
        return word if re.fullmatch(plain, word) else shlex.quote(word) if re.search(expands, word) else f'"{word}"'
    if re.fullmatch(r"[\w./\\:-]+", word):
        return word
    # PowerShell takes typographic quotes for plain ones.
    if re.search(r'["“”„$`]|\\$', word):
        return "'" + re.sub(r"['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'
